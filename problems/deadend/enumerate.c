/* An index is a shape and a pattern of roads; the patterns that the judge rules out are gaps. */
#include "problems/deadend/deadend_problem.h"

typedef struct shape {
    int rows, columns;
} shape;

/* Every shape within the contest's bounds that has at most 25 cells. */
static const shape shapes[] = {{3, 3}, {3, 4}, {4, 3}, {3, 5}, {5, 3}, {4, 4},
                               {3, 6}, {6, 3}, {4, 5}, {5, 4}, {3, 7}, {7, 3},
                               {3, 8}, {4, 6}, {6, 4}, {8, 3}, {5, 5}};

static uint64_t patterns_of(shape size) {
    return (uint64_t)1 << (size.rows * size.columns);
}

uint64_t deadend_enumeration_length(void) {
    uint64_t length = 0;
    for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++) {
        length += patterns_of(shapes[i]);
    }
    return length;
}

static uint64_t neighbours_of(uint64_t cells, shape size, uint64_t first_column) {
    return cells << size.columns | cells >> size.columns | (cells << 1 & ~first_column) |
           (cells & ~first_column) >> 1;
}

static bool is_valid(uint64_t roads, shape size) {
    uint32_t first_column = (uint32_t)(patterns_of(size) - 1) / ((1U << size.columns) - 1);
    if (roads == 0 || (roads & ~neighbours_of(roads, size, first_column))) {
        return false; /* a lone cell, which settles most patterns without a flood */
    }
    uint64_t reached = roads & -roads;
    for (uint64_t before = 0; reached != before;) {
        before = reached;
        reached |= neighbours_of(reached, size, first_column) & roads;
    }
    return reached == roads;
}

const void *deadend_enumerate(uint64_t index, spar_context *context) {
    const shape *size = shapes;
    for (; index >= patterns_of(*size); size++) {
        index -= patterns_of(*size);
    }
    return is_valid(index, *size)
               ? town_of(context, grid_from_pattern(context, size->rows, size->columns, index))
               : NULL;
}
