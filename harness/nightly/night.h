/* One night: its stages, run within a budget, and what they brought. */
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

/* Runs every stage. Nothing is stored yet. */
night night_run(const night_plan *plan);

/* Adds the night to the history, and returns its id there. */
int64_t night_record(const night *tonight, database *store);

/* For a night that the history could not take: writes what each stage printed under the --out
 * folder, or else in a temporary one, and says where. */
void night_save_aside(const night *tonight);

bool night_has_findings(const night *tonight);

void night_free(night *tonight);
