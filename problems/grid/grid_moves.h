/* Ways to make a grid smaller that tend to keep its structure alive. */
#pragma once

#include "problems/grid/grid.h"

/* Candidate number `move`, boldest first, or NULL after the last. It need not be valid. */
bit_grid *grid_shrink(const bit_grid *grid, uint64_t move, spar_context *context);
