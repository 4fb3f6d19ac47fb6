#include "cli/history_options.h"

#include "base/suggest.h"
#include "history/review.h"
#include "report/verdict_table.h"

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
    for (size_t i = 0; i < past->series_count; i++) {
        string_list_add(&known, past->series[i].name);
    }
    failure_set_unknown(error, "benchmark", wanted, &known);
    string_list_free(&known);
    return false;
}

static bool accept_matches(database *store, const review *reviewed, const char *wanted,
                           spar_text *said, failure *error) {
    bool exact = is_exact(&reviewed->past, wanted);
    bool matched = false;
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        const trend *benchmark = &reviewed->trends[i];
        const series *line = benchmark->line;
        if ((exact ? strcmp(wanted, line->name) : fnmatch(wanted, line->name, 0)) != 0) {
            continue;
        }
        matched = true;
        if (benchmark->cause) {
            trend_mark_accepted(store, reviewed, benchmark);
            text_add_styled(said, STYLE_PLAIN, line->name);
            spar_printf(said, ": %s (%s) is the new normal\n",
                        format_duration(benchmark->judged.new_seconds).text,
                        format_change(benchmark->judged.ratio).text);
        }
    }
    return matched || refuse_name(&reviewed->past, wanted, error);
}

static bool accept_in(const invocation *call, database *store, failure *error) {
    review reviewed = review_history(store, option_threshold(call));
    spar_text said = {0};
    bool known = true;
    for (size_t i = 0; known && i < call->operands.count; i++) {
        known = accept_matches(store, &reviewed, call->operands.items[i], &said, error);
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
    .options = (const option[]){DB_OPTION, THRESHOLD_OPTION, OUT_OPTION, {0}},
    .run = run_accept,
};
