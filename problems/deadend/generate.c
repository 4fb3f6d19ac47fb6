/* Roads are only added beside others, and only removed where that parts none, so every town is
 * connected. */
#include "problems/deadend/deadend_problem.h"

#include "problems/grid/grid_random.h"

enum {
    WIDEST_RING = 9
};

typedef struct place {
    int row, column;
} place;

static bit_grid *empty_town(spar_context *context, int size) {
    return grid_draw_shape(context, DEADEND_JUDGE_LEAST, size, false);
}

static place draw_place(spar_context *context, const bit_grid *roads) {
    int row = draw_int(context, 0, roads->rows - 1);
    return (place){row, draw_int(context, 0, roads->columns - 1)};
}

/* A coordinate below `limit` that is not `from`, and at most `reach` from it. */
static int draw_other(spar_context *context, int from, int reach, int limit) {
    int other = draw_int(context, from > reach ? from - reach : 0,
                         (from + reach < limit ? from + reach : limit - 1) - 1);
    return other + (other >= from);
}

/* A road from one place to another with a single bend. */
static void add_bend(bit_grid *roads, place from, place to) {
    grid_fill(roads, from.row, from.column, from.row, to.column, true);
    grid_fill(roads, from.row, to.column, to.row, to.column, true);
}

/* A ring of road with one corner at `corner`; returns the opposite one. */
static place add_ring(spar_context *context, bit_grid *roads, place corner, int reach) {
    int row = draw_other(context, corner.row, reach, roads->rows);
    place opposite = {row, draw_other(context, corner.column, reach, roads->columns)};
    add_bend(roads, corner, opposite);
    add_bend(roads, opposite, corner);
    return opposite;
}

static bit_grid *ringed_town(spar_context *context, int size) {
    bit_grid *roads = empty_town(context, size);
    place corner = draw_place(context, roads);
    int most = 2 + (int)(grid_cells(roads) / 16);
    for (int rings = draw_int(context, 1 + most / 8, most); rings > 0; rings--) {
        corner = add_ring(context, roads, corner, WIDEST_RING);
    }
    return roads;
}

static const void *loops(spar_context *context, int size) {
    return town_of(context, ringed_town(context, size));
}

/* Opens a building that has exactly one road beside it, if there is one. */
static bit_grid *with_spur(spar_context *context, bit_grid *roads) {
    place at = draw_place(context, roads);
    for (uint64_t tried = 0; tried < grid_cells(roads); tried++) {
        if (!grid_is_open(roads, at.row, at.column) &&
            grid_open_neighbours(roads, at.row, at.column) == 1) {
            grid_set(roads, at.row, at.column, true);
            break;
        }
        at.column = (at.column + 1) % roads->columns;
        at.row = (at.row + (at.column == 0)) % roads->rows;
    }
    return roads;
}

static const void *one_dead_end(spar_context *context, int size) {
    return town_of(context, with_spur(context, ringed_town(context, size)));
}

static const void *corridors(spar_context *context, int size) {
    bit_grid *roads = empty_town(context, size);
    place at = add_ring(context, roads, draw_place(context, roads), 1);
    for (int more = draw_int(context, 1, 1 + size / 5); more > 0; more--) {
        place next = draw_place(context, roads);
        add_bend(roads, at, next);
        at = add_ring(context, roads, next, draw_int(context, 1, 2));
    }
    return town_of(context, spar_draw(context, 0, 3) == 3 ? with_spur(context, roads) : roads);
}

/* A walk at random that opens each cell it meets with at most `most_neighbours` roads beside it. */
static const town *wander(spar_context *context, int size, int most_neighbours) {
    bit_grid *roads = empty_town(context, size);
    place at = draw_place(context, roads);
    add_bend(roads, at, (place){at.row, draw_other(context, at.column, 1, roads->columns)});
    for (int steps = draw_int(context, 0, 3 * (int)grid_cells(roads)); steps > 0; steps--) {
        int way = draw_int(context, 0, 3);
        place next = {at.row + way_rows(way), at.column + way_columns(way)};
        if (grid_contains(roads, next.row, next.column) &&
            (grid_is_open(roads, next.row, next.column) ||
             grid_open_neighbours(roads, next.row, next.column) <= most_neighbours)) {
            grid_set(roads, next.row, next.column, true);
            at = next;
        }
    }
    return town_of(context, roads);
}

static const void *trees(spar_context *context, int size) {
    return wander(context, size, 1);
}

static const void *blobs(spar_context *context, int size) {
    return wander(context, size, 4);
}

static bool is_road(const bit_grid *roads, int row, int column) {
    return grid_contains(roads, row, column) && grid_is_open(roads, row, column);
}

/* The roads beside the place must keep two neighbours each, and stay joined around it. */
static bool may_build(const bit_grid *roads, place at) {
    int groups = 0;
    for (int way = 0; way < 4; way++) {
        int turn = (way + 1) % 4;
        place next = {at.row + way_rows(way), at.column + way_columns(way)};
        if (!is_road(roads, next.row, next.column)) {
            continue;
        }
        if (grid_open_neighbours(roads, next.row, next.column) <= 2) {
            return false;
        }
        groups += !is_road(roads, at.row + way_rows(turn), at.column + way_columns(turn)) ||
                  !is_road(roads, next.row + way_rows(turn), next.column + way_columns(turn));
    }
    return groups <= 1;
}

/* From a town that is all road, buildings go up wherever they leave no dead end and cut nothing
 * off. */
static const void *thinned(spar_context *context, int size) {
    bit_grid *roads = grid_draw_shape(context, DEADEND_JUDGE_LEAST, size, true);
    int tries = draw_int(context, 0, 3 * (int)grid_cells(roads));
    for (; tries > 0; tries--) {
        place at = draw_place(context, roads);
        if (may_build(roads, at)) {
            grid_set(roads, at.row, at.column, false);
        }
    }
    return town_of(context, spar_draw(context, 0, 3) == 3 ? with_spur(context, roads) : roads);
}

const spar_family deadend_families[] = {
    {"loops", loops, "overlapping rings: no dead end", (const int[]){10, 100, 1000, 10000, 0}},
    {"one-dead-end", one_dead_end, "the same with one spur, anywhere", (const int[]){10, 0}},
    {"corridors", corridors, "rings joined by roads that lie on no cycle", NULL},
    {"thinned", thinned, "as few roads as leave no dead end", NULL},
    {"trees", trees, "no cycle at all", (const int[]){10, 0}},
    {"blobs", blobs, "open ground with ragged edges", NULL},
    {0},
};
