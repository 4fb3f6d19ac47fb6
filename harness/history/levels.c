#include "history/levels.h"

#include "base/heap.h"
#include "history/exact_levels.h"
#include "history/noise.h"
#include "history/shared_noise.h"

#include <math.h>

enum {
    ENOUGH_REFERENCE_MOVES = 3,
    RECENT_RUNS = 10 /* that say how noisy a machine is now */
};

/* A step's p-value must stay below SUITE_ALPHA over the number of series, and below SERIES_ALPHA
 * however few they are. Both were set by the simulations in docs/accuracy.md. */
#define SUITE_ALPHA 0.005
#define SERIES_ALPHA 0.0005

/* A large spike comes from a stalled host, and the next may be of any height: hosted runners show
 * two to ten times. So a suite that has had one is taken to have had the worst. */
#define STALL_RATIO 1.5
#define WORST_STALL_RATIO 10.0

typedef struct group {
    const trend *trends;
    double **costs; /* of each trend's points */
    size_t count;
} group;

static size_t first_recent(const series *line) {
    return line->count > RECENT_RUNS ? line->count - RECENT_RUNS : 0;
}

/* The sizes of the recent moves from run to run, each scaled to the noise of one run. */
static size_t recent_moves(const group *suite, bool references_only, double *moves) {
    size_t moved = 0;
    for (size_t i = 0; i < suite->count; i++) {
        const series *line = suite->trends[i].line;
        if (references_only && suite->trends[i].reference != line) {
            continue;
        }
        for (size_t at = first_recent(line) + 1; at < line->count; at++) {
            moves[moved++] = fabs(suite->costs[i][at] - suite->costs[i][at - 1]) / M_SQRT2;
        }
    }
    return moved;
}

/* How much a benchmark on this machine moves from run to run, going by all of them. It lets a young
 * series on a noisy machine be doubted as much as it deserves. Large moves may be real changes,
 * except among the references, whose code stays as it is. */
static double machine_noise(const group *suite) {
    double *moves = heap_zeroed(suite->count * RECENT_RUNS, sizeof *moves);
    size_t moved = recent_moves(suite, false, moves);
    double noise = clipped_deviation(moves, moved < ENOUGH_BENCHMARKS ? 0 : moved, LEAST_RUN_NOISE);
    moved = recent_moves(suite, true, moves);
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
    return hypot(LEAST_RUN_NOISE, doubt * sqrt(median(variances, count)));
}

/* What one benchmark has done for a single run, any other may do tonight. */
static double widest_spike(const group *suite, double expected_noise) {
    double widest = 0;
    for (size_t i = 0; i < suite->count; i++) {
        noise_profile noise =
            noise_measure(suite->costs[i], suite->trends[i].line->count, expected_noise, 0, false);
        widest = fmax(widest, noise.widest_spike);
        noise_free(&noise);
    }
    return widest < log(STALL_RATIO) ? widest : fmax(widest, log(WORST_STALL_RATIO));
}

/* No height tells a stalled host from slower code, if a time or a rate was taken only once. */
static bool may_be_a_stall(const series *line) {
    metric measured = line->gauge.metric;
    metric_kind kind = metric_kind_of(measured);
    return series_last(line)->is_single && measured != METRIC_INSTRUCTIONS &&
           (kind == MEASURES_TIME || kind == MEASURES_RATE);
}

static double *costs_of(const series *line) {
    double *costs = heap_zeroed(line->count, sizeof *costs);
    for (size_t i = 0; i < line->count; i++) {
        costs[i] = gauge_cost(&line->gauge, line->points[i].value);
    }
    return costs;
}

void find_levels(const review *reviewed, trend *trends, size_t count) {
    group suite = {trends, heap_zeroed(count, sizeof(double *)), count};
    for (size_t i = 0; i < count; i++) {
        suite.costs[i] = costs_of(trends[i].line);
    }
    segmentation_rules rules = {.threshold = log_threshold(reviewed->threshold_percent),
                                .expected_noise =
                                    fmax(machine_noise(&suite), repetition_noise(trends->line)),
                                .alpha = fmin(SERIES_ALPHA, SUITE_ALPHA / (double)count)};
    remove_shared_noise(trends->line, suite.costs, count, rules);
    double noise = machine_noise(&suite);
    double spike = widest_spike(&suite, noise);
    for (size_t i = 0; i < count; i++) {
        const series *line = trends[i].line;
        rules.expected_noise = fmax(noise, repetition_noise(line));
        /* A night times its suspects again in fresh processes, which a spike does not survive. */
        bool is_night = reviewed->past.runs[series_last(line)->run].is_night;
        rules.known_spike = is_night ? 0 : spike;
        rules.doubts_last = !is_night && may_be_a_stall(line);
        rules.threshold = line->gauge.threshold;
        trends[i].levels = series_is_exact(line)
                               ? exact_levels(line)
                               : find_change_points(suite.costs[i], line->count, rules);
        free(suite.costs[i]);
    }
    free(suite.costs);
}
