/* The order in which a problem's inputs are tried on somebody's program.
 *
 * A Java or Python program gets through a few hundred cases at most, so the order is made to find
 * faults early. There are two lanes, each a fixed sequence for a seed. The small lane has the
 * problem's known traps by rising size, then generated and enumerated inputs. The large lane has
 * each family at the largest size. No input comes twice. */
#pragma once

#include "base/context.h"
#include "base/seen.h"
#include "check/trial.h"

typedef struct known_input known_input;

typedef struct schedule {
    const spar_problem *problem;
    uint64_t seed;
    spar_context context;
    known_input *known;
    size_t known_count, known_used;
    uint64_t small_turns, generated, enumerated, large_turns;
    uint64_t small_issued;
    seen_set seen;
} schedule;

/* `corpus` is a folder of inputs, or NULL. */
void schedule_start(schedule *order, const spar_problem *problem, uint64_t seed,
                    const char *corpus);

/* Fills the input and its origin; false if the problem has no more. Unless `allow_large`, a large
 * input that is due waits its turn. */
bool schedule_next(schedule *order, bool allow_large, trial *fresh);

/* The problem's measure of an input that it printed. */
uint64_t schedule_measure(schedule *order, const spar_text *input);

void schedule_free(schedule *order);
