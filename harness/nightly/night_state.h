/* A night's plan, and what its stages have brought so far. */
#pragma once

#include "history/record.h"
#include "nightly/stage.h"

typedef struct night_plan {
    const spar_problem *const *problems; /* ended by NULL */
    double seconds;
    double threshold_percent;
    const char *out, *db;
    const char *filter, *each, *seed, *jobs; /* optional; passed on as they are */
    bool skip_bench, skip_fuzz, skip_verify;
    run_origin origin;
} night_plan;

typedef struct night {
    night_plan plan;
    double deadline;
    stage bench, fuzz, verify;
    timings sweep;
    json_t *fixed, *still_failing; /* the ids of earlier findings that were replayed one by one */
    json_t
        *superseded; /* pairs of such an "id" and the finding of tonight that it is replaced "by" */
} night;
