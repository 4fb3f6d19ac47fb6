/* One target's turn, in OUT/fuzz/PROBLEM/TARGET: bring the corpus up to date, run AFL++, and look
 * into what it finds while it runs. */
#pragma once

#include "fuzz/driver/afl_output.h"
#include "fuzz/driver/campaign_plan.h"
#include "fuzz/driver/meter.h"
#include "fuzz/driver/triage.h"

typedef struct fuzz_turn {
    const campaign *plan;
    fuzz_target target;
    triage *sorter;
    afl_figures *problem_figures; /* receives this target's too */
    fuzz_tally *tally;
    meter *gauge;
} fuzz_turn;

/* When the target was last fuzzed into this --out, in seconds since 1970; 0 if never. */
double turn_last_run(const fuzz_turn *turn);

bool turn_run(const fuzz_turn *turn, double seconds, failure *error);
