/* One target's turn: run the inputs that there are, then let the engines take turns, and look into
 * what they find while they run. */
#pragma once

#include "fuzz/driver/campaign_plan.h"
#include "fuzz/driver/intake.h"
#include "fuzz/driver/meter.h"
#include "fuzz/driver/shares.h"
#include "fuzz/driver/triage.h"

/* A target over all its turns in one run. Fill in the first group. Once open, it must not move. */
typedef struct contender {
    const campaign *plan;
    fuzz_target target;
    triage *sorter;
    fuzz_totals *totals; /* its entry's */
    meter *gauge;

    workspace place;
    intake inputs;
    spar_text tokens;
    engine_shares shares;
    int turns, stints;
    engine_set started, working; /* the engines that have been started, and have run an input */
    bool is_stuck;               /* no input to start from passes, or there are no edges */
    double fuzzed;               /* how long the engines have run */
    double fuzzed_by_new;        /* how long they had when one last found a new edge */
} contender;

/* Returns when the target was last fuzzed into this --out, in seconds since 1970; 0 if never. */
double contender_open(contender *self);
void contender_close(contender *self);

bool turn_run(contender *self, double seconds, failure *error);

/* Notes what no turn had time for. */
void turn_note_unchecked(const contender *self);
