/* The state of one subject's run. */
#pragma once

#include "faults/probe.h"
#include "verify/job.h"
#include "verify/round.h"

/* A failure as it was first seen, and saved. */
typedef struct first_failure {
    finding seen;    /* its verdict is VERDICT_OK while there is none */
    uint64_t count;  /* how many cases failed */
    uint64_t length; /* that of the case, as the examiner measures it */
    int trusted;     /* for a wrong answer, the solver that gave the expected one */
    bool with_answer_file;
} first_failure;

typedef struct search {
    const verify_job *job;
    problem_result *result;
    round_plan plan; /* the model for each round */
    probe retest;
    pipeline line;
    remark_sets remarks;
    first_failure wrong[CULPRITS], dead[CULPRITS];
    evidence sizes;
    uint64_t first_too_large; /* under --limits, the search ends at this case */
    double started, deadline;
    double round_deadline;
    double worked, worked_in_round; /* on the work clock, while searching */
    bool searching;                 /* as opposed to replaying saved inputs */
    uint64_t refused;               /* saved files that are no input */
} search;

/* first_failures.c: notes a round's wrong answers, and keeps the shorter input of the old and the
 * new.
 */
void note_mismatches(search *state, const round_plan *plan, const round_results *results,
                     bool counted);
/* Notes a death and retires its culprit. Fails if that is trusted code, or the machine. */
bool note_death(search *state, const round_plan *plan, const child_outcome *death, failure *error);
/* Takes every first failure through the pipeline. */
bool follow_first_failures(search *state, failure *error);

/* isolate.c: finds which callback and case killed a round, and notes that. */
bool isolate_death(search *state, const round_plan *plan, const round_outcome *death,
                   failure *error);

/* solver_notes.c: lists the solvers that ran in the result, and says what was left undone of each.
 */
void list_solvers(const search *state);
