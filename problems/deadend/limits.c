/* The cases of `verify --limits`. One dead end anywhere decides the answer, so these towns have
 * none or exactly one, and that one is often at the edge of the town or of a word. */
#include "problems/deadend/deadend_problem.h"

#include "problems/grid/grid_random.h"

enum {
    LONGEST_RING = 70, /* so that some cross two words */
    MOST_RINGS = 1 << 20,
    MOST_TRIES = 1000,
};

static int draw_near_edge(spar_context *context, int count) {
    int anywhere = draw_int(context, 0, count - 1);
    const int places[] = {anywhere, 0, count - 1, anywhere / 64 * 64, anywhere | 63};
    int place = places[draw_int(context, 0, 4)];
    return place < count ? place : anywhere;
}

/* Rings leave no dead end, however they overlap. They need not be joined, outside the contest's
 * bounds. */
static void scatter_rings(spar_context *context, bit_grid *roads) {
    int reach = spar_draw(context, 0, 3) == 3 ? LONGEST_RING : draw_int(context, 1, 6);
    uint64_t rings = grid_cells(roads) / (uint64_t)(reach * draw_int(context, 8, 40)) + 1;
    for (rings = rings < MOST_RINGS ? rings : MOST_RINGS; rings > 0; rings--) {
        int top = draw_int(context, 0, roads->rows - 2);
        int left = draw_int(context, 0, roads->columns - 2);
        int bottom = top + draw_int(context, 1, reach);
        int right = left + draw_int(context, 1, reach);
        bottom = bottom < roads->rows ? bottom : roads->rows - 1;
        right = right < roads->columns ? right : roads->columns - 1;
        grid_fill(roads, top, left, top, right, true);
        grid_fill(roads, bottom, left, bottom, right, true);
        grid_fill(roads, top, left, bottom, left, true);
        grid_fill(roads, top, right, bottom, right, true);
    }
}

/* Opens a building that has exactly so many roads beside it, if one turns up. */
static void add_dead_end(spar_context *context, bit_grid *roads, int neighbours) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        int row = draw_near_edge(context, roads->rows);
        int column = draw_near_edge(context, roads->columns);
        if (!grid_is_open(roads, row, column) &&
            grid_open_neighbours(roads, row, column) == neighbours) {
            grid_set(roads, row, column, true);
            return;
        }
    }
}

static const town *settle(spar_context *context, bit_grid *roads, bool has_dead_end) {
    if (roads->rows > 1 && roads->columns > 1) {
        scatter_rings(context, roads);
    }
    if (has_dead_end) {
        add_dead_end(context, roads, spar_draw(context, 0, 3) > 0);
    }
    return town_of(context, roads);
}

static const void *thin_rings(spar_context *context, int size) {
    bit_grid *roads = grid_draw_thin_shape(context, size, false);
    return settle(context, roads, spar_draw(context, 0, 3) > 0);
}

static const void *broad_rings(spar_context *context, int size) {
    return settle(context, grid_draw_shape(context, 1, size, false), false);
}

static const void *broad_dead_end(spar_context *context, int size) {
    return settle(context, grid_draw_shape(context, 1, size, false), true);
}

static const spar_family thin[] = {{"thin-rings", thin_rings}, {0}};
static const spar_family broad[] = {
    {"broad-rings", broad_rings},
    {"broad-dead-end", broad_dead_end},
    {0},
};

const spar_limit_group deadend_limit_groups[] = {
    {DEADEND_JUDGE_LEAST, 20, .cases = 3000, .nearly_valid = 20000},
    {DEADEND_JUDGE_LEAST, 20, .cases = 3000, .families = broad},
    {DEADEND_JUDGE_LEAST, 300, .cases = 8000, .nearly_valid = 8000, .families = thin},
    {21, 300, .cases = 600},
    {301, DEADEND_MAX_SIDE, .cases = 2000, .nearly_valid = 600, .families = thin},
    {301, 2000, .cases = 24},
    {2001, DEADEND_MAX_SIDE, .cases = 4, .nearly_valid = 1, .families = broad},
    {0},
};
