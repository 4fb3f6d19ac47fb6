#include "problems/waypoints/waypoints_problem.h"

#include "problems/grid/kernels.h"
#include "reference/reference.h"

enum {
    MOST_SIDE_FOR_REFERENCE = 5
};

typedef struct plain_map {
    int side, count;
    bool *open;
    int *stops;
} plain_map;

static const void *unpack(const void *input, spar_context *context) {
    const waypoints_map *map = input;
    int side = map->side;
    plain_map *plain = spar_alloc(context, sizeof *plain);
    *plain = (plain_map){side, map->count, spar_alloc(context, (size_t)side * map->side),
                         spar_alloc(context, map->count * sizeof(int))};
    for (int cell = 0; cell < side * side; cell++) {
        plain->open[cell] = map_is_open(map, cell / side, cell % side);
    }
    for (int i = 0; i < map->count; i++) {
        plain->stops[i] = map->stops[i].row * side + map->stops[i].column;
    }
    return plain;
}

static spar_answer search(const void *input, spar_context *context) {
    (void)context;
    const plain_map *map = input;
    return spar_number((int64_t)reference_waypoints(map->side, map->open, map->count, map->stops));
}

static bool fits_reference(const void *input) {
    return ((const waypoints_map *)input)->side <= MOST_SIDE_FOR_REFERENCE;
}

const spar_solver waypoints_references[] = {
    {"reference", search, .fits = fits_reference, .convert = unpack},
    {0},
};

static bool fits_index(const void *input) {
    return ((const waypoints_map *)input)->side <= INDEX_SIDE;
}

static spar_answer index_portable(const void *input, spar_context *context) {
    return spar_number(waypoints_index_portable(input, spar_state(context, sizeof(route_index))));
}

static spar_answer index_vector(const void *input, spar_context *context) {
    route_index *index = spar_state(context, sizeof *index);
    return spar_number(VECTOR_KERNEL(waypoints_index)(input, index));
}

static spar_answer frontier(const void *input, spar_context *context) {
    workspace space = workspace_of(context);
    unsigned __int128 routes = waypoints_frontier(input, &space);
    if (routes <= INT64_MAX) {
        return spar_number((int64_t)routes);
    }
    char digits[40] = {0};
    char *first = &digits[sizeof digits - 1];
    for (; routes > 0; routes /= 10) {
        *--first = (char)('0' + (int)(routes % 10));
    }
    return spar_string(context, "%s", first);
}

const spar_solver waypoints_solvers[] = {
    {"index-" VECTOR_NAME, index_vector, VECTOR_ISA, .fits = fits_index},
    {"index", index_portable, .fits = fits_index},
    {"frontier", frontier, .isa = SPAR_SCALAR},
    {0},
};
