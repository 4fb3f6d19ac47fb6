#include "cli/measure_options.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "cli/history_options.h"
#include "cli/project_operands.h"
#include "measure/bisection.h"
#include "report/verdict_table.h"
#include "json/json.h"

#include <math.h>

static void print_for_people(const bisection *search, const json_t *found) {
    spar_text text = {0};
    spar_printf(&text, "%s is the first slow commit\n    %s\n", search->bad,
                member_or_empty(found, "subject"));
    for (size_t i = 0; i < search->between.count; i++) {
        spar_printf(&text, "or else %s, which cannot be measured\n", search->between.items[i]);
    }
    spar_printf(&text, "\n%s: %s from %s", search->benchmark, format_change(search->ratio).text,
                short_commit(search->good).text);
    if (member_text(found, "explanation")) {
        spar_printf(&text, "; %s", member_text(found, "explanation"));
    }
    spar_text shown = {0};
    text_add_printable(&shown, text.data, text.length);
    puts(text_string(&shown));
    functions_print(found);
    text_free(&shown);
    text_free(&text);
}

static void publish(const invocation *call, const bisection *search, bool is_found) {
    json_t *document = json_document();
    json_object_update_new(
        document, json_pack("{so ss ss sn so so}", "benchmark", json_text(search->benchmark),
                            "good", search->good, "bad", search->bad, "commit", "functions",
                            json_array(), "skipped", json_strings(&search->skipped)));
    if (is_found) {
        json_object_update_new(document, bisection_json(search));
    }
    if (option_given(call, "json")) {
        json_print(json_incref(document));
    } else if (is_found) {
        print_for_people(search, document);
    }
    json_decref(document);
}

static exit_status status_of(bisection_outcome outcome, const bisection *search, failure *error) {
    label good = short_commit(search->good);
    label bad = short_commit(search->bad);
    if (outcome == BISECTION_UNFINISHED) {
        failure_set(error, interrupted() ? STATUS_INTERRUPTED : STATUS_ENVIRONMENT,
                    "%s; to go on, give --good %s --bad %s",
                    interrupted() ? "interrupted" : "the time ran out", good.text, bad.text);
    } else if (outcome == BISECTION_ALIKE) {
        failure_set(error, STATUS_USAGE,
                    "%s is not slower at %s than at %s: the change is %s, which is noise or below "
                    "--threshold",
                    search->benchmark, bad.text, good.text, format_change(search->ratio).text);
    } else if (outcome == BISECTION_DIFFUSE) {
        failure_set(
            error, STATUS_ENVIRONMENT,
            "no one commit accounts for it: the search ended at %s, which changes it by only %s",
            bad.text, format_change(search->ratio).text);
    }
    return outcome == BISECTION_FOUND ? STATUS_OK : error->status;
}

static bool read_ends(const invocation *call, bisection *search, failure *error) {
    if (!option_given(call, "good")) {
        return FAIL(error, STATUS_USAGE,
                    "bisect needs --good REVISION, at which the benchmark was fast");
    }
    const repository *within = &search->base->repo;
    search->good = repository_resolve(within, option_text(call, "good", ""), error);
    search->bad =
        search->good ? repository_resolve(within, option_text(call, "bad", "HEAD"), error) : NULL;
    return search->bad != NULL;
}

static exit_status search_in(const invocation *call, const codebase *base, failure *error) {
    bisection search = {base, call->operands.items[0], .wants_first = true};
    string_list spar_options = spar_options_for(call, base, NULL);
    exit_status status = STATUS_OK;
    if (read_contest_rules(call, &search.rules, error) && read_ends(call, &search, error)) {
        search.measured = search.rules.by_instructions ? METRIC_INSTRUCTIONS : METRIC_WALL_TIME;
        search.rules.how.spar_options = &spar_options;
        search.rules.how.deadline = clock_seconds() + option_real(call, "time", INFINITY);
        failure cause = {0};
        bisection_outcome outcome = bisection_run(&search, &cause);
        if (outcome == BISECTION_FAILED) {
            *error = cause;
        } else {
            publish(call, &search, outcome == BISECTION_FOUND);
        }
        status = status_of(outcome, &search, error);
    } else {
        status = error->status;
    }
    string_list_free(&spar_options);
    bisection_free(&search);
    return status;
}

static exit_status run_bisect(const invocation *call, failure *error) {
    codebase base = {0};
    interrupt_catch();
    bool is_open = open_codebase(call, works_on_project(call), &base, error) &&
                   codebase_open_git(&base, error);
    exit_status status = is_open ? search_in(call, &base, error) : error->status;
    codebase_free(&base);
    return status;
}

const command bisect_command = {
    .name = "bisect",
    .summary = "find the commit that made a benchmark slower, and the functions that grew",
    .operands = "BENCHMARK",
    .min_operands = 1,
    .max_operands = 1,
    .example = "bisect codec/BM_parse/1024 --good v1.2 --bad main",
    .options =
        (const option[]){
            {"good", OPTION_TEXT, "REVISION", "one at which it was fast"},
            {"bad", OPTION_TEXT, "REVISION", "a later one at which it is slow (default: HEAD)"},
            METRIC_OPTION,
            THRESHOLD_OPTION,
            {"time", OPTION_DURATION, "T", "stop after this long, and say how to go on"},
            JOBS_OPTION,
            PROJECT_OPTION,
            OUT_OPTION,
            JSON_OPTION,
            {0}},
    .run = run_bisect,
};
