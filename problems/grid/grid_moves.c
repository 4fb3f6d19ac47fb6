#include "problems/grid/grid_moves.h"

typedef struct span {
    int first, count;
} span;

static bit_grid *without(const bit_grid *grid, span rows, span columns, spar_context *context) {
    if (rows.count >= grid->rows || columns.count >= grid->columns) {
        return grid_copy(context, grid);
    }
    bit_grid *rest =
        grid_new(context, grid->rows - rows.count, grid->columns - columns.count, false);
    for (int row = 0; row < rest->rows; row++) {
        int from_row = row < rows.first ? row : row + rows.count;
        for (int column = 0; column < rest->columns; column++) {
            int from_column = column < columns.first ? column : column + columns.count;
            grid_set(rest, row, column, grid_is_open(grid, from_row, from_column));
        }
    }
    return rest;
}

/* Takes one of `count` moves if `*move` is among them, and otherwise steps past them all. */
static bool is_among(uint64_t *move, uint64_t count) {
    if (*move < count) {
        return true;
    }
    *move -= count;
    return false;
}

/* Lines are numbered rows first, then columns. */
static bit_grid *without_lines(const bit_grid *grid, int line, int count, spar_context *context) {
    bool is_row = line < grid->rows;
    int first = is_row ? line : line - grid->rows;
    int left = (is_row ? grid->rows : grid->columns) - first;
    span lines = {first, count < left ? count : left};
    return without(grid, is_row ? lines : (span){0}, is_row ? (span){0} : lines, context);
}

/* Bands of rows or columns: halves, then quarters, and at last two or one at every place. */
static bit_grid *drop_band(const bit_grid *grid, uint64_t *move, spar_context *context) {
    int longer = grid->rows > grid->columns ? grid->rows : grid->columns;
    for (int count = longer / 2; count > 0; count = count == 3 ? 2 : count / 2) {
        int step = count > 2 ? count : 1;
        if (is_among(move, (uint64_t)((grid->rows + step - 1) / step))) {
            return without_lines(grid, (int)*move * step, count, context);
        }
        if (is_among(move, (uint64_t)((grid->columns + step - 1) / step))) {
            return without_lines(grid, grid->rows + (int)*move * step, count, context);
        }
    }
    return NULL;
}

static bit_grid *open_square(const bit_grid *grid, uint64_t *move, spar_context *context) {
    for (int side = grid->rows > grid->columns ? grid->rows : grid->columns; side > 0; side /= 2) {
        int across = (grid->columns + side - 1) / side;
        if (is_among(move, (uint64_t)across * (uint64_t)((grid->rows + side - 1) / side))) {
            int row = (int)*move / across * side;
            int column = (int)*move % across * side;
            bit_grid *copy = grid_copy(context, grid);
            grid_fill(copy, row, column, (row + side < grid->rows ? row + side : grid->rows) - 1,
                      (column + side < grid->columns ? column + side : grid->columns) - 1, true);
            return copy;
        }
    }
    return NULL;
}

static bit_grid *drop_cross(const bit_grid *grid, uint64_t *move, spar_context *context) {
    if (!is_among(move, grid_cells(grid))) {
        return NULL;
    }
    span row = {(int)*move / grid->columns, 1};
    return without(grid, row, (span){(int)*move % grid->columns, 1}, context);
}

static bit_grid *flip_and_drop(const bit_grid *grid, uint64_t *move, spar_context *context) {
    if (!is_among(move, grid_cells(grid) * (uint64_t)(grid->rows + grid->columns))) {
        return NULL;
    }
    int cell = (int)(*move % grid_cells(grid));
    bit_grid *copy = grid_copy(context, grid);
    int row = cell / grid->columns;
    int column = cell % grid->columns;
    grid_set(copy, row, column, !grid_is_open(grid, row, column));
    return without_lines(copy, (int)(*move / grid_cells(grid)), 1, context);
}

/* A row or a column goes, and of it and the next the open cells are kept, or the closed ones. */
static bit_grid *merge_lines(const bit_grid *grid, uint64_t *move, spar_context *context) {
    if (!is_among(move, 2 * (uint64_t)(grid->rows + grid->columns))) {
        return NULL;
    }
    int line = (int)*move / 2;
    bool keeps_open = *move % 2;
    bool is_row = line < grid->rows;
    bit_grid *copy = grid_copy(context, grid);
    for (int i = 0; i < (is_row ? grid->columns : grid->rows); i++) {
        int row = is_row ? line : i;
        int column = is_row ? i : line - grid->rows;
        if (grid_contains(grid, row + is_row, column + !is_row) &&
            grid_is_open(grid, row, column) == keeps_open) {
            grid_set(copy, row + is_row, column + !is_row, keeps_open);
        }
    }
    return without_lines(copy, line, 1, context);
}

bit_grid *grid_shrink(const bit_grid *grid, uint64_t move, spar_context *context) {
    static bit_grid *(*const kinds[])(const bit_grid *, uint64_t *, spar_context *) = {
        drop_band, merge_lines, drop_cross, open_square, flip_and_drop};
    bit_grid *candidate = NULL;
    for (size_t i = 0; !candidate && i < sizeof kinds / sizeof kinds[0]; i++) {
        candidate = kinds[i](grid, &move, context);
    }
    return candidate;
}
