#include "nightly/steps.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "history/review.h"

#include <math.h>
#include <string.h>

#define SHORTEST_RETIMING 1.0

enum {
    RETIMING_PROCESSES = 2, /* with the sweep's own, the median of three */
    MOST_NAMED = 3,
};

static void note_left_out(stage *part) {
    const json_t *names =
        json_object_get(json_object_get(part->result, "context"), "spar_left_out");
    size_t count = json_array_size(names);
    if (count == 0) {
        return;
    }
    spar_text note = {0};
    spar_printf(&note, "left out %zu for lack of time:", count);
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        spar_printf(&note, "%s %s", i ? "," : "", name ? name : "?");
    }
    text_add(&note, count > MOST_NAMED ? ", ..." : "");
    string_list_take(&part->notes, text_release(&note));
}

void step_bench(night *tonight, double seconds) {
    stage *part = &tonight->bench;
    string_list arguments = step_arguments(tonight, "bench", seconds, false);
    add_option(&arguments, "--each", tonight->plan.each);
    add_option(&arguments, "--filter", tonight->plan.filter);
    stage_run(part, &arguments, seconds);
    string_list_free(&arguments);

    failure error = {0};
    if (part->result && !timings_add(&tonight->sweep, part->result, "bench", &error) &&
        part->outcome == STAGE_DONE) {
        part->outcome = STAGE_FAILED;
        stage_summarize(part, "%s", error.message);
    }
    stage_summarize(part, "%zu benchmark%s timed", tonight->sweep.count,
                    tonight->sweep.count == 1 ? "" : "s");
    note_left_out(part);
    for (size_t i = 0; i < tonight->sweep.left_out.count; i++) {
        string_list_add(&part->notes, tonight->sweep.left_out.items[i]);
    }
}

static void add_once(string_list *names, const series *line) {
    if (line && !string_list_has(names, line->name)) {
        string_list_add(names, line->name);
    }
}

/* Tries the sweep on the history in a transaction that is never committed. If the history cannot be
 * read there are no suspects, and recording the night will say why. */
string_list find_suspects(const night *tonight) {
    string_list suspects = {0};
    failure ignored = {0};
    database *store =
        tonight->sweep.count ? database_begin(tonight->plan.db, DATABASE_CREATE, &ignored) : NULL;
    if (!store) {
        return suspects;
    }
    int64_t run = record_run(store, &tonight->sweep, &tonight->plan.origin);
    review reviewed = review_history(store, tonight->plan.threshold_percent);
    database_abandon(store, &ignored);
    for (size_t i = 0; i < reviewed.past.series_count; i++) {
        const trend *benchmark = &reviewed.trends[i];
        if (trend_fails_run(&reviewed, benchmark, run)) {
            add_once(&suspects, benchmark->line);
            add_once(&suspects, benchmark->reference);
        }
    }
    review_free(&reviewed);
    return suspects;
}

static char *filter_for(const string_list *names) {
    spar_text filter = {0};
    for (size_t i = 0; i < names->count; i++) {
        text_add(&filter, i ? "|" : "^(");
        for (const char *at = names->items[i]; *at; at++) {
            spar_printf(&filter, "%s%c", strchr("\\.[(){*+?|^$", *at) ? "\\" : "", *at);
        }
    }
    text_add(&filter, ")$");
    return text_release(&filter);
}

static size_t count_retimed(const timings *sweep) {
    size_t count = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        const timing *measured = &sweep->items[i];
        count += measured->count > 0 && measured->repetitions[measured->count - 1].process > 0;
    }
    return count;
}

void step_retime(night *tonight, const string_list *suspects, double seconds) {
    double each = fmax(seconds / RETIMING_PROCESSES, SHORTEST_RETIMING);
    char *filter = filter_for(suspects);
    string_list arguments = step_arguments(tonight, "bench", each, false);
    add_option(&arguments, "--each", tonight->plan.each);
    add_option(&arguments, "--filter", filter);
    for (int i = 0; i < RETIMING_PROCESSES && !interrupted(); i++) {
        stage again = {.name = "bench"};
        stage_run(&again, &arguments, each);
        failure ignored = {0}; /* without a second opinion, the sweep's stands */
        timings_add(&tonight->sweep, again.result, "bench", &ignored);
        tonight->bench.seconds += again.seconds;
        stage_free(&again);
    }
    string_list_take(
        &tonight->bench.notes,
        heap_format("timed again: %zu of the %zu that looked slower or are their references",
                    count_retimed(&tonight->sweep), suspects->count));
    string_list_free(&arguments);
    free(filter);
}
