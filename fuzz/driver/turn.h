/* One target's turn: bring the corpus up to date, run AFL++, and look into what it finds while it
 * runs. */
#pragma once

#include "fuzz/driver/afl_output.h"
#include "fuzz/driver/campaign_plan.h"
#include "fuzz/driver/meter.h"
#include "fuzz/driver/triage.h"

/* A target over all its turns in one run. Fill in the first group, and text_free the figures. */
typedef struct contender {
    const campaign *plan;
    fuzz_target target;
    triage *sorter;
    afl_figures *problem_figures; /* receives this target's too */
    fuzz_tally *tally;
    meter *gauge;

    int turns;
    bool has_fuzzed; /* AFL++ has run an input, which the cull alone does not show */
    bool is_stuck;   /* every input that it could start from fails */
    afl_figures figures;
    double fuzzed;        /* how long AFL++ has run */
    double fuzzed_by_new; /* how long it had when it last found a new edge */
} contender;

/* Sets the tally's `last_new`, and returns when the target was last fuzzed into this --out, in
 * seconds since 1970; 0 if never. */
double turn_recall(const contender *self);

bool turn_run(contender *self, double seconds, failure *error);

/* Notes the suspects that no turn had time for. */
void turn_note_waiting(const contender *self);
