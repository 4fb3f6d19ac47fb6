/* Finds a smaller case that fails in the same way. There is one loop; shrink/proposer.h has the
 * sources of its candidates. The user's callbacks run in a child, so one that dies or hangs costs
 * only the candidates that it would have made. */
#pragma once

#include "subject/test_case.h"

/* Which edits of the text itself may be tried, where the subject has no moves of its own. They can
 * make inputs that no generator would, so they suit only a case that none made, or a validator. */
typedef enum text_edits {
    EDIT_NOTHING,
    EDIT_TOKENS,
    EDIT_TOKENS_AND_BYTES,
} text_edits;

/* The first of the candidates that fails as the original did, or `count` if none does. It may give
 * up, returning `count`, once clock_seconds passes `deadline`. */
typedef size_t candidate_judge(void *judge, const test_case *candidates, size_t count,
                               double deadline);

typedef struct shrink_job {
    const subject *tested;
    double seconds;
    text_edits edits;
    size_t batch; /* the most candidates to offer at once */
    uint64_t
        fresh_offers; /* how many generated inputs in a row may pass, before that search ends */
    candidate_judge *first_failing;
    void *judge;
    const test_case *stored; /* earlier findings, which may show the same fault; optional */
    size_t stored_count;
    string_list *notes; /* is told of callbacks that failed; optional */
} shrink_job;

typedef enum shrink_outcome {
    SHRINK_UNFINISHED, /* time ran out, or there was no way to shrink */
    SHRINK_MINIMAL,    /* no move leads to a smaller input that fails */
    SHRINK_SMALLEST,   /* and every input of a smaller measure was tried */
} shrink_outcome;

/* Replaces `failing` with the smallest failing case that it finds, in the same form. If it is
 * CASE_TEXT within the judge's bounds, every candidate is. */
shrink_outcome shrink_case(const shrink_job *job, test_case *failing);
