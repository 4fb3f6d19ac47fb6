#include "problems/grid/grid_random.h"

bit_grid *grid_draw_shape(spar_context *context, int least, int size, bool open) {
    /* The larger of two draws, since thin grids have little room for anything to go wrong. */
    int first = spar_draw_size(context, least, size);
    int second = spar_draw_size(context, least, size);
    int other = first > second ? first : second;
    bool wide = spar_draw(context, 0, 1);
    return grid_new(context, wide ? other : size, wide ? size : other, open);
}

/* Within two cells of a multiple of 64, and at most `length`. */
static int near_word_end(spar_context *context, int length) {
    int near = (length - 2) / 64 * 64 + draw_int(context, -2, 2);
    return near > 0 && near <= length ? near : length;
}

bit_grid *grid_draw_thin_shape(spar_context *context, int size, bool open) {
    enum {
        THICKEST_POWER = 7 /* so that a few standing grids have rows of several words */
    };
    bool is_snapped = !spar_size_is_exact(context) && spar_draw(context, 0, 1);
    int length = is_snapped ? near_word_end(context, size) : size;
    int thickest = (1 << draw_int(context, 1, THICKEST_POWER)) + 2;
    int thickness = draw_int(context, 1, thickest < length ? thickest : length);
    bool stands = spar_draw(context, 0, 2) == 2;
    return grid_new(context, stands ? length : thickness, stands ? thickness : length, open);
}

/* OR with random bits takes a chance p to (1 + p) / 2, and AND takes it to p / 2. So the binary
 * digits of the chance, last first, say which to do. */
uint64_t draw_mask(spar_context *context, int percent) {
    unsigned digits = (unsigned)(percent * 256 + 50) / 100;
    uint64_t mask = 0;
    for (int place = digits ? __builtin_ctz(digits) : 8; place < 8; place++) {
        uint64_t bits = spar_draw_bits(context);
        mask = digits >> place & 1 ? mask | bits : mask & bits;
    }
    return digits >> 8 ? UINT64_MAX : mask;
}

void grid_scatter_walls(spar_context *context, bit_grid *grid, int percent) {
    uint64_t walls = 0;
    int unused = 0; /* a narrow grid shares one mask between rows */
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column += 64) {
            int wanted = grid->columns - column < 64 ? grid->columns - column : 64;
            if (unused < wanted) {
                walls = draw_mask(context, percent);
                unused = 64;
            }
            grid_row(grid, row)[column / 64] &= ~walls;
            walls >>= wanted % 64;
            unused -= wanted;
        }
    }
}

static int draw_unopened_way(spar_context *context, const bit_grid *grid, int row, int column,
                             int pitch) {
    int ways[4];
    int count = 0;
    for (int way = 0; way < 4; way++) {
        int next_row = row + pitch * way_rows(way);
        int next_column = column + pitch * way_columns(way);
        if (grid_contains(grid, next_row, next_column) &&
            !grid_is_open(grid, next_row, next_column)) {
            ways[count++] = way;
        }
    }
    return count ? ways[draw_int(context, 0, count - 1)] : -1;
}

void grid_carve_maze(spar_context *context, bit_grid *grid, int pitch) {
    size_t rooms = (size_t)(grid->rows / pitch + 1) * (size_t)(grid->columns / pitch + 1);
    uint8_t *trail = spar_alloc(context, rooms);
    size_t depth = 0;
    grid_set(grid, 0, 0, true);
    for (int row = 0, column = 0;;) {
        int way = draw_unopened_way(context, grid, row, column, pitch);
        if (way >= 0) {
            trail[depth++] = (uint8_t)way;
        } else if (depth > 0) {
            way = trail[--depth] ^ 2;
        } else {
            return;
        }
        for (int step = 0; step < pitch; step++) {
            row += way_rows(way);
            column += way_columns(way);
            grid_set(grid, row, column, true);
        }
    }
}
