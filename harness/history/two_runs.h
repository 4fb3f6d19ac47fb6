/* What has changed between any two runs of the history.
 *
 * A ratio is that of the two measured values, less what the history puts down to the machine. The
 * steps between them say whether it is real, since they rest on all the runs around.
 *
 * The page has to do this for whichever pair its reader picks, so report/page/two_runs.js repeats
 * runs_up_to and judge_between. It gets every figure that takes statistics from here. */
#pragma once

#include "history/trend.h"

/* For each run, whether it had happened by the one at this place. The other machines and suites
 * count up to their own runs of the same commit. The caller frees the array. */
bool *runs_up_to(const history *past, size_t place);

/* How far apart two values of a series may lie by chance. */
typedef struct chance_spread {
    estimate noise; /* of their difference, whose value is 0 */
    double sure;    /* a difference of this size needs no step to bear it out; may be INFINITY */
} chance_spread;

chance_spread trend_chance(const review *reviewed, const trend *benchmark);

/* The parts of a change in cost that the code and the machine are known to account for. */
typedef struct change_shares {
    double code, machine;
} change_shares;

change_shares shares_of(const change *step);

typedef struct judged_pair {
    judgement judged;                /* whose values are the measured ones */
    const stored_run *older, *newer; /* that measured them; NULL unless both are there */
} judged_pair;

/* False if the benchmark belongs to neither time. */
bool judge_between(const review *reviewed, const trend *benchmark, const bool *by_old,
                   const bool *by_new, judged_pair *pair);
