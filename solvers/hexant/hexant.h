/* Counts the honeycomb walks that first meet themselves after a given number of turns. */
#pragma once

#include "solvers/workspace.h"

#include <stdbool.h>

enum {
    HEXANT_MAX_TURNS = 48,
    MASK_WORD_MULTIPLE = 4, /* masks are whole vectors, and aligned */
};

/* The work that grows with the number of walks, for one instruction set. */
typedef struct mask_operations {
    /* result = a & ~b; says whether any bit is left. */
    bool (*subtract)(uint64_t *result, const uint64_t *a, const uint64_t *b, size_t words);
    /* The number of bits set in a & b. */
    uint64_t (*count_common)(const uint64_t *a, const uint64_t *b, size_t words);
} mask_operations;

extern const mask_operations hexant_portable, hexant_avx2, hexant_neon;

/* The head's length, from 1 to `turns`, that makes hexant_count fastest. */
int hexant_best_head(int turns);

/* Cuts each walk into a head of `head_steps` and a tail. Any cut gives the same count, but the
 * tails are all kept in memory. */
uint64_t hexant_count(int turns, int head_steps, const mask_operations *operations,
                      const workspace *space);
