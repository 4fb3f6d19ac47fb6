#include "solvers/wallbreak/search.h"

static layers allocate_layers(const bit_grid *grid, const workspace *space) {
    size_t words = grid_word_count(grid);
    uint64_t *block = workspace_allocate(space, 2 * words + 3, sizeof *block);
    block[0] = block[words + 1] = block[2 * words + 2] = 0;
    return (layers){block + 1, block + words + 2};
}

int wallbreak_hybrid(const bit_grid *grid, const workspace *space) {
    layers sets = allocate_layers(grid, space);
    int length = sweep_search(grid, sets, true, space);
    return length != SWEEP_GAVE_UP ? length : queue_search(grid, sets, space);
}

int wallbreak_sweep(const bit_grid *grid, const workspace *space) {
    return sweep_search(grid, allocate_layers(grid, space), false, space);
}

int wallbreak_queue(const bit_grid *grid, const workspace *space) {
    return queue_search(grid, allocate_layers(grid, space), space);
}
