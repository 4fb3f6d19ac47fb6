#include "nightly/steps.h"

#include "base/interrupt.h"
#include "base/pattern.h"
#include "base/text.h"
#include "history/alarm.h"

#include <math.h>
#include <string.h>

#define SHORTEST_RETIMING 1.0
#define LEAST_SPARE_SECONDS 1.0 /* worth another process: the nominal cost of two benchmarks */

enum {
    RETIMING_PROCESSES = 2, /* with the sweep's own, the median of three */
    MOST_NAMED = 3,
    LONGEST_FILTER = 100 * 1000, /* Linux takes 128 KiB in one argument */
};

static char *filter_for(const string_list *names) {
    return pattern_for_names((const char *const *)names->items, names->count);
}

static json_t *left_out_of(const stage *part) {
    return json_object_get(json_object_get(part->result, "context"), "spar_left_out");
}

void note_left_out(stage *part) {
    const json_t *names = left_out_of(part);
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

static void run_bench(const night *tonight, stage *part, const char *filter, double seconds) {
    string_list arguments = step_arguments(tonight, "bench", seconds, false);
    add_option(&arguments, "--each", tonight->plan.each);
    add_option(&arguments, "--filter", filter);
    stage_run(part, &arguments, seconds);
    string_list_free(&arguments);
}

static void extend_member(json_t *whole, const json_t *part, const char *key) {
    json_array_extend(json_object_get(whole, key), json_object_get(part, key));
}

/* The sweep chooses by nominal costs, so that each night times the same benchmarks, and usually
 * ends early. A further sweep takes those that it left out. False if that added nothing. */
static bool use_spare_time(night *tonight, double spare) {
    stage *part = &tonight->bench;
    json_t *left_out = left_out_of(part);
    string_list names = {0};
    for (size_t i = 0; i < json_array_size(left_out); i++) {
        const char *name = json_string_value(json_array_get(left_out, i));
        string_list_add(&names, name ? name : "");
    }
    char *filter = filter_for(&names);
    stage more = {.name = "bench"};
    if (names.count > 0 && strlen(filter) <= LONGEST_FILTER) {
        run_bench(tonight, &more, filter, spare);
    }
    bool added = more.outcome == STAGE_DONE && json_array_size(left_out_of(&more)) < names.count;
    if (more.outcome == STAGE_DONE) {
        extend_member(part->result, more.result, "benchmarks");
        extend_member(part->result, more.result, "problems");
        json_array_clear(left_out);
        json_array_extend(left_out, left_out_of(&more));
    }
    part->seconds += more.seconds;
    stage_free(&more);
    free(filter);
    string_list_free(&names);
    return added && more.exit_code == STATUS_OK;
}

void step_bench(night *tonight, double seconds) {
    stage *part = &tonight->bench;
    run_bench(tonight, part, tonight->plan.filter, seconds);
    /* After a finding, what was left out includes the wrong solver, which must not be timed. */
    for (bool goes_on = part->outcome == STAGE_DONE && part->exit_code == STATUS_OK;
         goes_on && seconds - part->seconds >= LEAST_SPARE_SECONDS && !interrupted();) {
        goes_on = use_spare_time(tonight, seconds - part->seconds);
    }

    failure error = {0};
    if (part->result && !timings_add(&tonight->sweep, part->result, "bench", &error) &&
        part->outcome == STAGE_DONE) {
        part->outcome = STAGE_FAILED;
        stage_summarize(part, "%s", error.message);
    }
    size_t timed = timings_benchmark_count(&tonight->sweep);
    stage_summarize(part, "%zu benchmark%s timed", timed, timed == 1 ? "" : "s");
    note_left_out(part);
    for (size_t i = 0; i < tonight->sweep.warnings.count; i++) {
        string_list_add(&part->notes, tonight->sweep.warnings.items[i]);
    }
}

static void add_once(string_list *names, const series *line) {
    if (line && !string_list_has(names, line->name)) {
        string_list_add(names, line->name);
    }
}

int64_t review_with_tonight(const night *tonight, review *reviewed) {
    failure ignored = {0};
    database *store =
        tonight->sweep.count ? database_begin(tonight->plan.db, DATABASE_CREATE, &ignored) : NULL;
    if (!store) {
        return 0;
    }
    int64_t run = record_sweep(tonight, store);
    *reviewed = review_history(store, tonight->plan.threshold_percent);
    database_abandon(store, &ignored);
    return run;
}

string_list find_suspects(const night *tonight) {
    string_list suspects = {0};
    review reviewed = {0};
    int64_t run = review_with_tonight(tonight, &reviewed);
    for (size_t i = 0; i < reviewed.past.series_count; i++) {
        const trend *benchmark = &reviewed.trends[i];
        if (trend_raises_alarm(&reviewed, benchmark, run)) {
            add_once(&suspects, benchmark->line);
            add_once(&suspects, benchmark->reference);
        }
    }
    review_free(&reviewed);
    return suspects;
}

static size_t count_retimed(const timings *sweep) {
    size_t count = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        const timing *measured = &sweep->items[i];
        count += measured->metric == METRIC_WALL_TIME && measured->count > 0 &&
                 measured->repetitions[measured->count - 1].process > 0;
    }
    return count;
}

void step_retime(night *tonight, const string_list *suspects, double seconds) {
    double each = fmax(seconds / RETIMING_PROCESSES, SHORTEST_RETIMING);
    char *filter = filter_for(suspects);
    for (int i = 0; i < RETIMING_PROCESSES && !interrupted(); i++) {
        stage again = {.name = "bench"};
        run_bench(tonight, &again, filter, each);
        failure ignored = {0}; /* without a second opinion, the sweep's stands */
        timings_add(&tonight->sweep, again.result, "bench", &ignored);
        tonight->bench.seconds += again.seconds;
        stage_free(&again);
    }
    string_list_take(
        &tonight->bench.notes,
        heap_format("timed again: %zu of the %zu that looked slower or are their references",
                    count_retimed(&tonight->sweep), suspects->count));
    free(filter);
}
