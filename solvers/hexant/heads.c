#include "solvers/hexant/heads.h"

#include "solvers/hexant/hexant.h"

#include <string.h>

static size_t words_for(size_t bits) {
    size_t vector_bits = 64 * (size_t)MASK_WORD_MULTIPLE;
    return (bits + vector_bits - 1) / vector_bits * MASK_WORD_MULTIPLE;
}

head_block *head_block_new(int free_steps, const workspace *space) {
    /* The honeycomb has 3k vertices at distance k from a given one. */
    size_t within_reach = (size_t)(3 * free_steps * (free_steps + 1) / 2);
    head_block *block = workspace_allocate(space, 1, sizeof *block);
    block->room = words_for((size_t)1 << free_steps);
    block->all = workspace_allocate(space, (within_reach + 1) * block->room, sizeof(uint64_t));
    block->masks = block->all + block->room;
    return block;
}

static inline void set_span(uint64_t *mask, size_t first, size_t end) {
    for (; end - first > 64 - first % 64; first += 64 - first % 64) {
        mask[first / 64] |= UINT64_MAX << (first % 64);
    }
    mask[first / 64] |= UINT64_MAX >> (64 - (end - first)) << (first % 64);
}

static uint64_t *new_mask(head_block *block, int vertex) {
    uint64_t *mask = block->masks + block->mask_count++ * block->room;
    block->patches |= lattice_patch(vertex);
    block->visitors[vertex] = mask;
    return memset(mask, 0, block->room * sizeof *mask);
}

static inline uint64_t *mask_of(head_block *block, int vertex) {
    return block->visitors[vertex] ? block->visitors[vertex] : new_mask(block, vertex);
}

/* Heads are numbered depth first, so those that pass a step have consecutive bits. Takes the number
 * of heads so far and returns it. */
static size_t branch(head_block *block, int vertex, int colour, int steps_left, size_t count) {
    block->visited[vertex] = true;
    for (int way = 0; way < 2; way++) {
        int next_colour = lattice_turn(colour, way);
        int next = lattice_step(vertex, next_colour);
        if (block->visited[next]) {
            continue;
        }
        size_t end =
            steps_left == 1 ? count + 1 : branch(block, next, next_colour, steps_left - 1, count);
        if (end > count) {
            set_span(mask_of(block, next), count, end);
        }
        count = end;
    }
    block->visited[vertex] = false;
    return count;
}

bool head_block_fill(head_block *block, uint32_t turns, int stem_steps, int free_steps) {
    memset(block->visited, 0, sizeof block->visited);
    memset(block->visitors, 0, sizeof block->visitors);
    block->patches = block->mask_count = 0;
    int vertex = JOINT;
    int colour = HEAD_COLOUR;
    for (int step = 0; step < stem_steps; step++) {
        block->visited[vertex] = true;
        colour = step ? lattice_turn(colour, (int)(turns >> (step - 1) & 1)) : colour;
        vertex = lattice_step(vertex, colour);
        if (block->visited[vertex]) {
            return false;
        }
        block->visitors[vertex] = block->all;
        block->patches |= lattice_patch(vertex);
    }
    size_t heads = free_steps ? branch(block, vertex, colour, free_steps, 0) : 1;
    if (heads == 0) {
        return false;
    }
    block->words = words_for(heads);
    memset(block->all, 0, block->words * sizeof *block->all);
    set_span(block->all, 0, heads);
    return true;
}
