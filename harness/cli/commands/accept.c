#include "cli/history_options.h"

#include "base/hash/seen.h"
#include "base/suggest.h"
#include "history/report/verdict_table.h"
#include "history/review.h"

#include <fnmatch.h>
#include <string.h>

/* A name from hyperfine may hold a wildcard itself, so an exact match rules the pattern out. */
static bool is_exact(const history *past, const char *wanted) {
    for (size_t i = 0; i < past->series_count; i++) {
        if (strcmp(past->series[i].name, wanted) == 0) {
            return true;
        }
    }
    return false;
}

static bool refuse_name(const history *past, const char *wanted, failure *error) {
    string_list known = {0};
    seen_set seen = {0};
    for (size_t i = 0; i < past->series_count; i++) {
        char *name = past->series[i].name;
        if (seen_add(&seen, &(spar_text){name, strlen(name)}, NULL)) {
            string_list_add(&known, name);
        }
    }
    seen_free(&seen);
    failure_set_unknown(error, "benchmark", wanted, &known);
    string_list_free(&known);
    return false;
}

/* A machine answers to its name, and to the longer label that tells it from its namesakes. */
static bool is_chosen(const invocation *call, const series *line) {
    const char *machine = option_text(call, "machine", line->machine->name);
    return (strcmp(machine, line->machine->name) == 0 ||
            strcmp(machine, line->machine->label) == 0) &&
           strcmp(option_text(call, "suite", line->suite), line->suite) == 0;
}

static bool check_choice(const invocation *call, const history *past, failure *error) {
    bool any = past->series_count == 0;
    for (size_t i = 0; i < past->series_count; i++) {
        any |= is_chosen(call, &past->series[i]);
    }
    return any ||
           FAIL(error, STATUS_USAGE,
                "no benchmark has this --machine and --suite; report --format csv lists them");
}

static void describe(spar_text *said, const trend *benchmark) {
    const series *line = benchmark->line;
    text_add_styled(said, STYLE_PLAIN, line->name);
    spar_printf(said, ": %s (%s) is the new normal on ",
                format_metric(line->gauge.metric, benchmark->judged.new_value).text,
                format_change(benchmark->judged.ratio).text);
    text_add_styled(said, STYLE_PLAIN, line->machine->label);
    text_add(said, "\n");
}

static bool accept_matches(const invocation *call, database *store, const review *reviewed,
                           const char *wanted, spar_text *said, failure *error) {
    bool exact = is_exact(&reviewed->past, wanted);
    bool matched = false;
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        const trend *benchmark = &reviewed->trends[i];
        const series *line = benchmark->line;
        if (!is_chosen(call, line) ||
            (exact ? strcmp(wanted, line->name) : fnmatch(wanted, line->name, 0)) != 0) {
            continue;
        }
        matched = true;
        if (benchmark->cause) {
            trend_mark_accepted(store, reviewed, benchmark);
        }
        if (benchmark->cause && (trend_counts(benchmark) || !benchmark->lead->cause)) {
            describe(said, benchmark);
        }
    }
    return matched || refuse_name(&reviewed->past, wanted, error);
}

static bool accept_in(const invocation *call, database *store, failure *error) {
    review reviewed = review_history(store, option_threshold(call));
    spar_text said = {0};
    bool known = check_choice(call, &reviewed.past, error);
    for (size_t i = 0; known && i < call->operands.count; i++) {
        known = accept_matches(call, store, &reviewed, call->operands.items[i], &said, error);
    }
    bool stored = known ? database_end(store, error) : database_abandon(store, error) && failed();
    if (stored) {
        fputs(said.length ? text_string(&said) : "there is no change to accept\n", stdout);
    }
    text_free(&said);
    review_free(&reviewed);
    return stored;
}

static exit_status run_accept(const invocation *call, failure *error) {
    char *path = option_db(call);
    database *store = database_begin(path, DATABASE_UPDATE, error);
    bool accepted = store && accept_in(call, store, error);
    free(path);
    return accepted ? STATUS_OK : error->status;
}

const command accept_command = {
    .name = "accept",
    .summary = "make a benchmark's present speed its new normal",
    .operands = "BENCHMARK...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .example = "accept 'wallbreak/*/maze/1000'",
    .options =
        (const option[]){{"machine", OPTION_TEXT, "NAME", "only on this machine (default: on all)"},
                         {"suite", OPTION_TEXT, "NAME", "only in this suite (default: in all)"},
                         DB_OPTION,
                         THRESHOLD_OPTION,
                         OUT_OPTION,
                         {0}},
    .run = run_accept,
};
