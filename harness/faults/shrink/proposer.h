/* A proposer is a numbered series of guesses at a smaller case, boldest first. It runs in a child,
 * and keeps nothing from one batch to the next, so a move's number is all that the loop holds. */
#pragma once

#include "faults/shrink/job.h"
#include "faults/shrink/token_moves.h"
#include "runtime/subject/sequence.h"

/* What a proposer works from, and where it leaves its guess. */
typedef struct proposal {
    const shrink_job *job;
    const test_case *best;
    const void *best_input; /* NULL unless it is CASE_TEXT and the subject can read */
    uint64_t best_measure;
    spar_context *context;

    /* The guess is `input`, with `made` saying how it was generated; or else it is `made.text`. */
    const void *input;
    test_case made;

    /* Worked out on first use. */
    draw_tape best_draws;
    sequence inputs;
    token_sheet sheet;
    edit_list edits;
    uint64_t edits_place;
} proposal;

typedef enum proposed {
    PROPOSED,
    PROPOSED_NOTHING, /* by this number */
    PROPOSALS_ENDED,
} proposed;

typedef struct proposer {
    /* It may advance `*move` past numbers that mean nothing. */
    proposed (*propose)(proposal *state, uint64_t *move);
    bool restarts;       /* when the case has become much smaller, bold moves may work again */
    uint64_t group_bits; /* after a success, the moves that differ in only these are tried again */
} proposer;

extern const proposer by_own_moves, by_enumeration, by_fresh_inputs, by_stored_findings;
extern const proposer by_draws, by_tokens, by_bytes, by_spans, by_counts, by_sequence;
