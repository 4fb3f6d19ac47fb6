#include "history/review.h"

#include "base/heap.h"
#include "history/blame.h"
#include "history/standing.h"

#include <math.h>

enum {
    ENOUGH_REFERENCE_MOVES = 3,
    RECENT_RUNS = 10 /* that say how noisy a machine is now */
};

const char *change_kind_name(change_kind kind) {
    static const char *const names[] = {
        [CHANGE_REGRESSION] = "regression",   [CHANGE_ACCEPTED] = "accepted",
        [CHANGE_UNDONE] = "undone",           [CHANGE_RECOVERY] = "recovery",
        [CHANGE_IMPROVEMENT] = "improvement", [CHANGE_MACHINE] = "machine",
    };
    return names[kind];
}

static size_t first_recent(const series *line) {
    return line->count > RECENT_RUNS ? line->count - RECENT_RUNS : 0;
}

/* The sizes of the recent moves from run to run, each scaled to the noise of one run. */
static size_t recent_moves(const trend *trends, size_t count, bool references_only, double *moves) {
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        const series *line = trends[i].line;
        if (references_only && trends[i].reference != line) {
            continue;
        }
        for (size_t at = first_recent(line) + 1; at < line->count; at++) {
            moves[moved++] =
                fabs(log(line->points[at].seconds / line->points[at - 1].seconds)) / M_SQRT2;
        }
    }
    return moved;
}

/* How much a benchmark on this machine moves from run to run, going by all of them. It lets a young
 * series on a noisy machine be doubted as much as it deserves. Large moves may be real changes,
 * except among the references, whose code stays as it is. */
static double machine_noise(const trend *trends, size_t count) {
    double *moves = heap_zeroed(count * RECENT_RUNS, sizeof *moves);
    size_t moved = recent_moves(trends, count, false, moves);
    double noise = clipped_deviation(moves, moved < ENOUGH_BENCHMARKS ? 0 : moved, LEAST_RUN_NOISE);
    moved = recent_moves(trends, count, true, moves);
    double references = moved < ENOUGH_REFERENCE_MOVES ? 0 : median(moves, moved);
    free(moves);
    return fmax(fmin(noise, MOST_RUN_NOISE), references);
}

/* The noise that the repetitions alone lead one to expect. It gives way as runs add up. */
static double repetition_noise(const series *line) {
    double variances[RECENT_RUNS];
    size_t count = 0;
    for (size_t at = first_recent(line); at < line->count; at++) {
        variances[count++] = line->points[at].variance;
    }
    double doubt = fmin(1, 3 / (double)line->count);
    return sqrt(LEAST_RUN_NOISE * LEAST_RUN_NOISE + doubt * median(variances, count));
}

static segmentation segment(const series *line, segmentation_rules rules) {
    double *logs = heap_zeroed(line->count, sizeof *logs);
    for (size_t i = 0; i < line->count; i++) {
        logs[i] = log(line->points[i].seconds);
    }
    rules.expected_noise = fmax(rules.expected_noise, repetition_noise(line));
    segmentation levels = find_change_points(logs, line->count, rules);
    free(logs);
    return levels;
}

/* A history may hold several suites, each imported from its own file. So a benchmark is missing
 * only if one that it last ran with has run again since. */
static bool is_missing(const trend *trends, size_t count, const series *line) {
    size_t last_run = series_last(line)->run;
    for (size_t i = 0; i < count; i++) {
        if (series_last(trends[i].line)->run > last_run && series_at(trends[i].line, last_run)) {
            return true;
        }
    }
    return false;
}

static void review_machine(const review *reviewed, trend *trends, size_t count) {
    link_references(trends, count);
    segmentation_rules rules = {.threshold = log_threshold(reviewed->threshold_percent),
                                .expected_noise = machine_noise(trends, count),
                                .alpha = FALSE_ALARM_RATE / (double)count};
    for (trend *each = trends; each < trends + count; each++) {
        each->levels = segment(each->line, rules);
        each->change_count = each->levels.count - 1;
        each->changes = heap_zeroed(each->change_count, sizeof *each->changes);
        for (size_t i = 0; i < each->change_count; i++) {
            each->changes[i] =
                assign_blame(reviewed, trends, count, each, &each->levels.stretches[i + 1]);
        }
        bool missing = is_missing(trends, count, each->line);
        judge_standing(each, missing, reviewed->threshold_percent);
    }
}

review review_history(database *store, double threshold_percent) {
    review reviewed = {.past = history_load(store), .threshold_percent = threshold_percent};
    const series *lines = reviewed.past.series;
    size_t count = reviewed.past.series_count;
    reviewed.trends = heap_zeroed(count, sizeof *reviewed.trends);
    for (size_t i = 0, first = 0; i < count; i++) {
        reviewed.trends[i].line = &lines[i];
        if (i + 1 == count || lines[i + 1].machine != lines[i].machine) {
            review_machine(&reviewed, &reviewed.trends[first], i + 1 - first);
            first = i + 1;
        }
    }
    return reviewed;
}

void review_free(review *reviewed) {
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        free(reviewed->trends[i].levels.stretches);
        free(reviewed->trends[i].changes);
    }
    free(reviewed->trends);
    history_free(&reviewed->past);
    *reviewed = (review){0};
}

static int64_t last_run_id(const review *reviewed, const trend *benchmark) {
    return reviewed->past.runs[series_last(benchmark->line)->run].id;
}

void trend_mark_reported(database *store, const review *reviewed, const trend *benchmark) {
    DATABASE_RUN(store, "UPDATE series SET alerted_run = ? WHERE id = ?", "ii",
                 last_run_id(reviewed, benchmark), benchmark->line->id);
}

void trend_mark_accepted(database *store, const review *reviewed, const trend *benchmark) {
    DATABASE_RUN(store, "UPDATE series SET accepted_run = ? WHERE id = ?", "ii",
                 last_run_id(reviewed, benchmark), benchmark->line->id);
}

bool trend_fails_run(const review *reviewed, const trend *benchmark, int64_t run) {
    return benchmark->unreported && last_run_id(reviewed, benchmark) == run;
}
