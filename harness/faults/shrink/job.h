/* What is to be shrunk how, and who judges the candidates. */
#pragma once

#include "runtime/subject/test_case.h"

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
