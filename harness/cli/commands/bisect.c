#include "cli/measure_options.h"

#include "base/interrupt.h"
#include "base/json/json.h"
#include "base/machine.h"
#include "base/paths.h"
#include "bench/suites/bisection.h"
#include "cli/history_options.h"
#include "cli/publish.h"
#include "cli/resolve.h"
#include "history/report/verdict_table.h"
#include "process/locate.h"
#include "target/cmake_program.h"

#include <math.h>
#include <string.h>

/* The word for a loss or a gain of speed, or of anything else. */
static const char *sought_word(const bisection *search, const char *slow, const char *fast,
                               const char *worse, const char *better) {
    bool is_speed = metric_answers_to(METRIC_WALL_TIME, search->metric) ||
                    metric_answers_to(METRIC_INSTRUCTIONS, search->metric);
    return search->seeks_gain ? (is_speed ? fast : better) : (is_speed ? slow : worse);
}

static void print_for_people(const bisection *search, const json_t *found) {
    spar_text text = {0};
    spar_printf(&text, "%s is the first %s commit\n    %s\n", search->bad,
                sought_word(search, "slow", "fast", "bad", "better"),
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

static json_t *outcome_json(const bisection *search, bool is_found) {
    json_t *members = json_pack("{so ss ss sn s[] so}", "benchmark", json_text(search->benchmark),
                                "good", search->good, "bad", search->bad, "commit", "functions",
                                "skipped", json_strings(&search->skipped));
    if (is_found) {
        json_object_update_new(members, bisection_json(search));
    }
    return members;
}

static void explain(bisection_outcome outcome, const bisection *search, failure *error) {
    label good = short_commit(search->good);
    label bad = short_commit(search->bad);
    if (outcome == BISECTION_UNFINISHED) {
        failure_set(error, interrupted() ? STATUS_INTERRUPTED : STATUS_ENVIRONMENT,
                    "%s; to go on, give --good %s --bad %s",
                    interrupted()             ? "interrupted"
                    : search->obstacle.status ? search->obstacle.message
                                              : "the time ran out",
                    good.text, bad.text);
    } else if (outcome == BISECTION_ALIKE) {
        failure_set(error, STATUS_USAGE, "%s is not %s at %s than at %s: the change is %s, %s",
                    search->benchmark, sought_word(search, "slower", "faster", "worse", "better"),
                    bad.text, good.text, format_change(search->ratio).text,
                    search->change > -search->threshold ? "which is noise or below --threshold"
                    : search->seeks_gain ? "and without --improvement its commit can be found"
                                         : "and --improvement finds its commit");
    } else if (outcome == BISECTION_DIFFUSE) {
        failure_set(
            error, STATUS_ENVIRONMENT,
            "no one commit accounts for it: the search ended at %s, which changes it by only %s",
            bad.text, format_change(search->ratio).text);
    }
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

static exit_status conclude(const invocation *call, bisection *search, failure *error) {
    run_result run = {0};
    bisection_outcome outcome = bisection_run(search, &run.error);
    run.error = outcome == BISECTION_FAILED ? run.error : (failure){0};
    explain(outcome, search, &run.error);
    if (outcome != BISECTION_FOUND && outcome != BISECTION_ALIKE) {
        unchecked_kind kind = outcome == BISECTION_DIFFUSE ? UNCHECKED_DOUBT
                              : outcome == BISECTION_FAILED || search->obstacle.status
                                  ? UNCHECKED_BROKEN
                                  : UNCHECKED_BUDGET;
        unchecked_add(&run.unchecked, kind, search->benchmark, "%s", run.error.message);
    }
    for (size_t i = 0; outcome == BISECTION_FOUND && i < search->between.count; i++) {
        unchecked_add(&run.unchecked, UNCHECKED_DOUBT, short_commit(search->between.items[i]).text,
                      "it cannot be measured, and may be the cause");
    }
    json_t *members =
        outcome == BISECTION_FAILED ? NULL : outcome_json(search, outcome == BISECTION_FOUND);
    if (outcome == BISECTION_FOUND && !option_given(call, "json")) {
        print_for_people(search, members);
    }
    exit_status status = publish(call, &run, members, error);
    result_free(&run);
    return status;
}

/* A threshold that is typed for this one benchmark goes before its rule. */
static double threshold_of(const invocation *call, const bisection *search) {
    const thresholds *least = &search->rules.least;
    const rule_list *rules = option_given(call, "threshold") ? NULL : least->rules;
    double percent = search->rules.by_instructions ? least->instructions : least->others;
    metric measured = metric_answers_to(METRIC_WALL_TIME, search->metric)
                          ? METRIC_WALL_TIME
                          : metric_of_unit(search->metric, &(double){0});
    return gauge_for(rules, search->benchmark, measured, percent).threshold;
}

static exit_status search_in(const invocation *call, const project *base, failure *error) {
    bisection search = {base,
                        call->operands.items[0],
                        option_text(call, "metric", "time"),
                        read_ab_rules(call, base),
                        .seeks_gain = option_given(call, "improvement"),
                        .wants_first = true};
    char *out = path_from_here(option_out(call));
    bool ok =
        (!search.rules.by_instructions || counting_check(error)) && read_ends(call, &search, error);
    search.threshold = threshold_of(call, &search);
    search.rules.how.out = out;
    search.rules.how.deadline = clock_seconds() + option_real(call, "time", INFINITY);
    exit_status status = ok ? conclude(call, &search, error) : error->status;
    bisection_free(&search);
    free(out);
    return status;
}

static bool find_base(const invocation *call, chosen_targets *chosen, failure *error) {
    project *base = &chosen->plan;
    if (option_given(call, "program")) {
        return options_exclusive(call, (const char *[]){"program", "project", NULL}, error) &&
               project_of_imported(base, option_text(call, "program", ""), call->operands.items[0],
                                   error);
    }
    if (!resolve(call, chosen, error) || base->file) {
        return base->file && error->status == STATUS_OK;
    }
    char *self = locate_self();
    project_free(base);
    bool ok = project_of_cmake_program(base, self, error);
    free(self);
    return ok;
}

static exit_status run_bisect(const invocation *call, failure *error) {
    chosen_targets chosen = {0};
    interrupt_catch();
    bool ok = find_base(call, &chosen, error) && project_open_git(&chosen.plan, error);
    exit_status status = ok ? search_in(call, &chosen.plan, error) : error->status;
    chosen_targets_free(&chosen);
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
            {"program", OPTION_TEXT, "NAME",
             "without a project: the executable that the build makes, or hyperfine"},
            {"metric", OPTION_TEXT, "NAME",
             "time (the default), instructions, peak_memory, or any other that it has"},
            {"improvement", OPTION_FLAG, NULL,
             "find the commit that made it better; --good is still the earlier one"},
            THRESHOLD_OPTION,
            {"time", OPTION_DURATION, "T", "stop after this long, and say how to go on"},
            JOBS_OPTION,
            PROJECT_OPTION,
            OUT_OPTION,
            JSON_OPTION,
            STRICT_OPTION,
            {0}},
    .run = run_bisect,
};
