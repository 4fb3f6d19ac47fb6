/* Judging one sweep against another.
 *
 * To compare two builds, add each of their processes' output to one `timings` a side. A benchmark
 * that three or more processes timed on both sides is judged by the scatter between them. With
 * fewer, the noise between runs is inferred from the other benchmarks. */
#pragma once

#include "bench/stats/judgement.h"
#include "bench/stats/timings.h"

typedef struct compared_benchmark {
    judgement *metrics; /* all that either side has, the leading one first */
    size_t count;
    json_t *cause; /* of a regression, if it was looked for: an object as bench/profile/cause.h
                      makes */
} compared_benchmark;

/* The smallest changes worth reporting. */
typedef struct thresholds {
    double instructions, others; /* in percent */
    const rule_list *rules;      /* which go before those two; or NULL */
    bool are_fixed;              /* the rules only say which way is better; lower, if they do not */
} thresholds;

typedef struct comparison {
    compared_benchmark *items; /* in the new sweep's order, then what is missing from it */
    size_t count;
    size_t totals[SPEED_VERDICTS]; /* of the judgements that count */
    size_t alarms; /* the regressions and failures among those that are not advisory */
    thresholds least;
    bool lacks_repetitions; /* some benchmark was timed only once */
} comparison;

/* The leading metric counts, and a regression in another that is watched. */
bool judgement_counts(const compared_benchmark *benchmark, const judgement *judged);

/* The metric that answers to this word; NULL if there is none, or no benchmark. */
judgement *compared_metric(const compared_benchmark *benchmark, const char *word);

/* The result borrows its names from the sweeps. */
comparison compare_timings(const timings *before, const timings *after, thresholds least);

/* NULL if neither side has the benchmark. */
const compared_benchmark *comparison_find(const comparison *compared, const char *name);

void comparison_free(comparison *compared);
