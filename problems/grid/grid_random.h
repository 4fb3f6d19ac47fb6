/* What the grid generators have in common. */
#pragma once

#include "problems/grid/grid.h"

static inline int draw_int(spar_context *context, int low, int high) {
    return (int)spar_draw(context, low, high);
}

/* One side is `size`, and the other from `least` to `size`. */
bit_grid *grid_draw_shape(spar_context *context, int least, int size, bool open);

/* A long thin grid, lying or standing. Its length is `size`, or if that is not exact, often a
 * little less, so that rows end close to the end of a word. */
bit_grid *grid_draw_thin_shape(spar_context *context, int size, bool open);

/* Each bit is set with a chance of `percent`, to the nearest 1/256. */
uint64_t draw_mask(spar_context *context, int percent);

/* Closes each cell with a chance of `percent`. */
void grid_scatter_walls(spar_context *context, bit_grid *grid, int percent);

/* Opens a perfect maze in a closed grid, depth first. Its rooms are `pitch` cells apart. */
void grid_carve_maze(spar_context *context, bit_grid *grid, int pitch);
