#include "solvers/wallbreak/queue.h"
#include "solvers/wallbreak/sweep.h"

enum {
    STARTING_CREDIT = 48, /* gets the sweep out of an awkward corner */
    /* These give the sweep about a fifth of the time, in turns too long for switching to count. */
    CELLS_PER_TURN = 1024,
    CREDIT_PER_TURN = 256,
    /* A larger grid has room for only one search, in half a byte a cell. */
    MOST_WORDS_FOR_TURNS = 1 << 18,
};

static const int64_t UNLIMITED = INT64_MAX / 2;

static layers allocate_layers(const bit_grid *grid, const workspace *space) {
    size_t words = grid_word_count(grid);
    uint64_t *block = workspace_allocate(space, 2 * words + 3, sizeof *block);
    block[0] = block[words + 1] = block[2 * words + 2] = 0;
    return (layers){block + 1, block + words + 2};
}

static int queue_alone(const bit_grid *grid, layers sets, const workspace *space) {
    cell_queue cells;
    cell_queue_start(&cells, grid, sets, space);
    return cell_queue_run(&cells, UNLIMITED);
}

/* A wide front may mean open ground, so the queue shares the time that it spends on those. */
static int take_turns(word_sweep *words, const bit_grid *grid, const workspace *space) {
    cell_queue cells;
    cell_queue_start(&cells, grid, allocate_layers(grid, space), space);
    int length = SEARCH_PAUSED;
    while (length == SEARCH_PAUSED) {
        length = cell_queue_run(&cells, CELLS_PER_TURN);
        length = length != SEARCH_PAUSED ? length : word_sweep_run(words, CREDIT_PER_TURN);
    }
    return length;
}

int wallbreak_hybrid(const bit_grid *grid, const workspace *space) {
    if (band_has_direct_walk(grid)) {
        return direct_length(grid);
    }
    if (grid->stride == 1 && has_two_barriers(grid)) {
        return -1;
    }
    layers sets = allocate_layers(grid, space);
    word_sweep words = word_sweep_start(grid, sets, space);
    int length = word_sweep_run(&words, STARTING_CREDIT);
    if (length != SEARCH_PAUSED) {
        return length;
    }
    return grid_word_count(grid) <= MOST_WORDS_FOR_TURNS ? take_turns(&words, grid, space)
                                                         : queue_alone(grid, sets, space);
}

int wallbreak_sweep(const bit_grid *grid, const workspace *space) {
    word_sweep words = word_sweep_start(grid, allocate_layers(grid, space), space);
    return word_sweep_run(&words, UNLIMITED);
}

int wallbreak_queue(const bit_grid *grid, const workspace *space) {
    return direct_length(grid) == 1 ? 1 : queue_alone(grid, allocate_layers(grid, space), space);
}
