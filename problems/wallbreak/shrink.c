#include "problems/wallbreak/wallbreak_problem.h"

#include "problems/grid/grid_moves.h"

const void *wallbreak_shrink(const void *input, uint64_t move, spar_context *context) {
    bit_grid *candidate = grid_shrink(input, move, context);
    return candidate ? with_open_ends(candidate) : NULL;
}
