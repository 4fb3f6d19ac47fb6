/* One thread's checking of cases, a batch at a time. */
#pragma once

#include "verify/round.h"

enum {
    BATCH_CASES = 64
};

typedef struct batch_case {
    uint64_t number, length; /* that of its text */
    const void *input;
    const char *stored_answer;
    int trusted; /* the stage that gave `expected`; -1 if none could */
    spar_answer expected;
    unsigned checks; /* a bit for each check_kind */
} batch_case;

typedef struct examiner {
    const round_plan *plan;
    const spar_problem *problem;
    board *shared;
    lane *lane;
    const spar_solver *solvers[MAX_SOLVERS]; /* by stage; NULL for one that cannot run */
    int solver_count;
    spar_context held;    /* the batch's inputs and expected answers */
    spar_context scratch; /* one solver's work */
    spar_text text, reprinted;
    batch_case cases[BATCH_CASES];
    size_t count;
    case_tally checked;
    stage_set ran;
} examiner;

void examiner_start(examiner *self, const round_plan *plan, board *shared, lane *own);

/* Checks the cases from `first` to `end`. */
bool examine_range(examiner *self, uint64_t first, uint64_t end, failure *error);

void examiner_free(examiner *self);
