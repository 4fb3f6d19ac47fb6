#include "problems/wallbreak/wallbreak_problem.h"

#include "problems/grid/kernels.h"
#include "reference/reference.h"
#include "solvers/wallbreak/wallbreak.h"

/* A corridor costs the sweep a pass for each cell of it. */
enum {
    MOST_CELLS_FOR_SWEEP_ALONE = 1 << 16
};

typedef struct plain_grid {
    int rows, columns;
    const bool *open;
} plain_grid;

static const void *unpack(const void *input, spar_context *context) {
    const bit_grid *grid = input;
    plain_grid *plain = spar_alloc(context, sizeof *plain);
    *plain = (plain_grid){grid->rows, grid->columns, grid_unpacked(context, grid)};
    return plain;
}

static spar_answer search_states(const void *input, spar_context *context) {
    const plain_grid *grid = input;
    size_t states = 2 * (size_t)grid->rows * (size_t)grid->columns;
    bool *seen = spar_alloc(context, states * sizeof *seen);
    wallbreak_state *queue = spar_alloc(context, states * sizeof *queue);
    return spar_number(reference_wallbreak(grid->rows, grid->columns, grid->open, seen, queue));
}

static spar_answer search_each_wall(const void *input, spar_context *context) {
    (void)context;
    const plain_grid *grid = input;
    return spar_number(reference_wallbreak_each_wall(grid->rows, grid->columns, grid->open));
}

static bool fits_statement(const void *input) {
    return grid_cells(input) <= REFERENCE_STATEMENT_CELLS;
}

const spar_solver wallbreak_references[] = {
    {"reference", search_states, .convert = unpack},
    {"reference-each-wall", search_each_wall, .fits = fits_statement, .convert = unpack},
    {0},
};

static spar_answer board(const void *input, spar_context *context) {
    (void)context;
    return spar_number(VECTOR_KERNEL(wallbreak_board)(input));
}

static bool is_small(const void *input) {
    return fits_board(input);
}

static spar_answer bitboard(const void *input, spar_context *context) {
    (void)context;
    return spar_number(wallbreak_bitboard(input));
}

static bool is_tiny(const void *input) {
    return fits_bitboard(input);
}

static spar_answer hybrid(const void *input, spar_context *context) {
    workspace space = workspace_of(context);
    return spar_number(wallbreak_hybrid(input, &space));
}

static spar_answer queue(const void *input, spar_context *context) {
    workspace space = workspace_of(context);
    return spar_number(wallbreak_queue(input, &space));
}

static spar_answer sweep(const void *input, spar_context *context) {
    workspace space = workspace_of(context);
    return spar_number(wallbreak_sweep(input, &space));
}

static bool fits_sweep(const void *input) {
    return grid_cells(input) <= MOST_CELLS_FOR_SWEEP_ALONE;
}

const spar_solver wallbreak_solvers[] = {
    {"board-" VECTOR_NAME, board, VECTOR_ISA, .fits = is_small},
    {"bitboard", bitboard, .fits = is_tiny},
    {"hybrid", hybrid, .isa = SPAR_SCALAR},
    {"queue", queue, .isa = SPAR_SCALAR},
    {"sweep", sweep, .fits = fits_sweep},
    {0},
};
