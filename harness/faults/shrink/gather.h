/* Fetches a batch of candidates from a proposer: those of its guesses that are valid, new and
 * smaller than the best case so far. */
#pragma once

#include "base/hash/seen.h"
#include "faults/shrink/proposer.h"
#include "process/child.h"

enum {
    /* A callback may die on a few moves and still be of use. One that hangs is dropped at once. */
    MOST_STRIKES = 3
};

typedef struct gather_order {
    const shrink_job *job;
    const proposer *source;
    const test_case *best;
    uint64_t move; /* the first to try */
    size_t wanted;
    bool only_counts; /* up to `wanted` moves, without making candidates of them */
    seen_set *passed; /* texts that are known not to fail */
    double deadline;
} gather_order;

typedef struct candidate_origin {
    uint64_t move, measure;
} candidate_origin;

/* Start from {0}. It is filled again by each order. */
typedef struct candidate_batch {
    test_case *cases;
    candidate_origin *origins;
    size_t count, capacity;
    uint64_t best_measure;
    uint64_t next; /* the move to go on from, or the one at which the series ended */
    bool ended;
} candidate_batch;

/* False if the proposer is of no use, or time is up. The job's notes are told of any death. */
bool gather(const gather_order *order, candidate_batch *batch);
void candidate_batch_free(candidate_batch *batch);
