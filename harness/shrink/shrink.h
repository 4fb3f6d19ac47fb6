/* Finds a smaller input that fails in the same way. */
#pragma once

#include "base/text.h"
#include "problem/cases.h"

typedef struct shrink_candidate {
    const void *input;
    spar_text text;
} shrink_candidate;

typedef struct shrink_job {
    const spar_problem *problem;
    const case_recipe *recipe; /* if known, a problem without `shrink` has its draws shrunk */
    double seconds;
    size_t batch; /* the most candidates to offer at once */
    /* The first of the candidates that fails as the original did, or `count` if none does. It may
     * give up, returning `count`, once clock_seconds passes `deadline`. */
    size_t (*first_failing)(void *judge, const shrink_candidate *candidates, size_t count,
                            double deadline);
    void *judge;
} shrink_job;

typedef enum shrink_outcome {
    SHRINK_UNFINISHED, /* time ran out, or there was no way to shrink */
    SHRINK_MINIMAL,    /* no move leads to a smaller input that fails */
    SHRINK_SMALLEST,   /* and every input of a smaller measure was tried */
} shrink_outcome;

/* Replaces `input` with the smallest failing text that it finds. If `input` is within the judge's
 * bounds, every candidate is. */
shrink_outcome shrink_input(const shrink_job *job, spar_text *input);
