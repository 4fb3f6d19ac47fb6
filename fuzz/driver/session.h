/* One target's turn, in OUT/fuzz/PROBLEM/TARGET: bring the corpus up to date, run AFL++, and look
 * into what it finds while it runs. */
#pragma once

#include "campaign.h"
#include "meter.h"

typedef struct session {
    const campaign *plan;
    fuzz_target target;
    triage *sorter;
    afl_figures *problem_figures; /* receives this target's too */
    fuzz_tally *tally;
    meter *gauge;
} session;

/* When the target was last fuzzed into this --out, in seconds since 1970; 0 if never. */
double session_last_run(const session *turn);

bool session_run(const session *turn, double seconds, failure *error);
