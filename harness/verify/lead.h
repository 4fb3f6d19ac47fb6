/* A lead is a failure as it was first seen. Following it up gives a finding. */
#pragma once

#include "verify/round.h"

typedef struct lead {
    finding seen; /* its verdict is VERDICT_OK while there is none */
    int stage;
    uint64_t count;   /* how many cases failed */
    const char *path; /* the file that the case came from, if any */
    bool has_recipe;
    case_recipe recipe;
    bool with_answer_file;
} lead;

const char *stage_name(const spar_problem *problem, int stage);

/* Notes a round's wrong answers by `stage`, and keeps the shorter input of the old and the new. */
void lead_note_mismatch(lead *known, const case_source *source, int stage, const mismatch *found);

void lead_note_death(lead *known, const case_source *source, const round_outcome *outcome);

/* Shrinks the lead's input and runs it once more for what to show. `model` has the limits. */
void lead_follow(lead *known, const round_plan *model, double shrink_seconds);
