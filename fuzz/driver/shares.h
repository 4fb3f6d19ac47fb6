/* How a target's time is shared between the engines.
 *
 * They take turns in rounds, and each round is twice as long as the last, since an engine that
 * starts again must read the corpus and has lost what it had learnt. Within a round, each gets time
 * by how fast it found new edges in the round before. Where neither found any, it goes by speed. */
#pragma once

#include "result/result.h"

/* One engine's part of a round. */
typedef struct stint {
    fuzz_engine engine;
    double seconds;
} stint;

/* Fill in the first two. */
typedef struct engine_shares {
    engine_set engines;
    double first_afl_share; /* the engine with more of the first round opens every round */
    int rounds;
    double edge_rates[ENGINES], speeds[ENGINES];
    bool is_in_round;
    stint owed; /* the rest of that */
} engine_shares;

/* `left` is the time until the turn ends. */
stint shares_next(engine_shares *shares, double left);

void shares_record(engine_shares *shares, stint done, uint64_t executions, uint64_t new_edges);
