/* The batch sizes, poisons and thread counts that every command uses. */
#pragma once

#include "base/context.h"
#include "runtime/status.h"

/* Rising: on either side of each width that a vector or a mask may have. */
extern const uint16_t batch_sizes[];
extern const size_t batch_size_count;

/* A pattern that is seldom right, all ones, and the zeros that fresh memory has. */
enum {
    POISON_COUNT = 3,
    /* The most that is filled of one block. A solver may reserve far more than it touches. */
    POISONED_BYTES = 1 << 24,
    DEEPLY_POISONED_BYTES = 1 << 28,
};
extern const uint8_t poisons[POISON_COUNT];

/* For a solver that asks how many it may use: the commonest number, one that divides little evenly,
 * and more than a small input has work for. */
enum {
    THREAD_COUNTS = 3,
    ASSURED_THREAD_COUNTS = 2,
};
extern const uint8_t thread_counts[THREAD_COUNTS];

/* A size chosen by a hash. Each is as likely as any other... */
uint16_t batch_size_for(uint64_t hash);
/* ...or, where a batch is made of copies, each gets the same time, and so small ones come often. */
uint16_t cheap_batch_size_for(uint64_t hash);

/* Fills the stack below the caller, and the blocks that malloc will hand out next. */
void scrub_memory(uint8_t poison);
