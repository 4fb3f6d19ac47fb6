/* The state of one problem's run. */
#pragma once

#include "verify/lead.h"
#include "verify/verify.h"

typedef struct search {
    const verify_job *job;
    const case_source *source;
    round_plan plan; /* the model for each round */
    verify_totals *totals;
    stage_set ran;
    lead wrong[BLAMED_STAGES], dead[BLAMED_STAGES];
    double started, deadline;
    bool searching; /* as opposed to replaying saved inputs, or shrinking */
} search;

/* Finds what killed a round, notes it as a lead and retires it. Fails if that is the reference or a
 * generator. */
bool search_explain_death(search *state, const round_plan *plan, const round_outcome *death,
                          failure *error);
