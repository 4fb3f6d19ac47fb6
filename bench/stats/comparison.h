/* Judging one sweep against another.
 *
 * To compare two builds, add each of their processes' output to one `timings` a side. A benchmark
 * that three or more processes timed on both sides is judged by the scatter between them. With
 * fewer, the noise between runs is inferred from the other benchmarks. */
#pragma once

#include "bench/stats/judgement.h"
#include "bench/stats/timings.h"

typedef struct compared_benchmark {
    judgement metrics[METRICS]; /* those that neither side has are without a name */
    metric lead;
    json_t *cause; /* of a regression, if it was looked for: an object as bench/suites/profile.h
                      makes */
} compared_benchmark;

/* The smallest changes worth reporting, in percent. */
typedef struct thresholds {
    double instructions, others;
} thresholds;

typedef struct comparison {
    compared_benchmark *items; /* in the new sweep's order, then what is missing from it */
    size_t count;
    size_t totals[SPEED_VERDICTS]; /* of the judgements that count */
    thresholds least;
    bool lacks_repetitions; /* some benchmark was timed only once */
} comparison;

/* The leading metric counts, and a regression in another that raises alarms. */
bool judgement_counts(const compared_benchmark *benchmark, metric measured);

/* The result borrows its names from the sweeps. */
comparison compare_timings(const timings *before, const timings *after, double threshold_percent);
comparison compare_timings_at(const timings *before, const timings *after, thresholds least);

/* NULL if neither side has the benchmark. */
const compared_benchmark *comparison_find(const comparison *compared, const char *name);

void comparison_free(comparison *compared);
