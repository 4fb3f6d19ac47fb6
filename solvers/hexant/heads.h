/* A block is all the heads that leave the joint along one stem. Each gets a bit. */
#pragma once

#include "solvers/hexant/lattice.h"
#include "solvers/workspace.h"

#include <stdbool.h>

typedef struct head_block {
    size_t words;     /* how much of each mask is in use */
    uint64_t *all;    /* every head of the block */
    uint64_t patches; /* where they lie */
    /* For each vertex, the heads that visit it; NULL if none does. */
    uint64_t *visitors[LATTICE_VERTICES];

    size_t room; /* words set aside for each mask */
    uint64_t *masks;
    size_t mask_count;
    bool visited[LATTICE_VERTICES];
} head_block;

/* Room for heads with `free_steps` after the stem. */
head_block *head_block_new(int free_steps, const workspace *space);

/* Bit i of `turns` is the stem's turn after its step i + 1. False if no head begins that way. */
bool head_block_fill(head_block *block, uint32_t turns, int stem_steps, int free_steps);
