#include "problems/deadend/deadend_problem.h"

#include "problems/grid/grid_moves.h"

const void *deadend_shrink(const void *input, uint64_t move, spar_context *context) {
    const bit_grid *candidate = grid_shrink(((const town *)input)->roads, move, context);
    return candidate ? town_of(context, candidate) : NULL;
}
