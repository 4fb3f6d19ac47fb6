/* The number of routes modulo a prime, counted in the plainest way that reaches 13 x 13. It shares
 * no code with the solvers, and differs from them in its states and its arithmetic.
 *
 * Cells are decided in reading order. A slot is an edge from a decided cell to an undecided one:
 * slot c leads down in column c, and one more leads right. A state gives, for each slot that a path
 * uses, the far end of that piece of path: another slot, or a waypoint at which a leg ends. */
#include "problems/waypoints/waypoints_problem.h"

#include <string.h>

enum {
    UNUSED,
    FIRST_COLUMN, /* ends are numbered from here: the slots, and then the legs */
    RIGHT = FIRST_COLUMN + WAYPOINTS_MAX_SIDE,
    FIRST_LEG = 16,
    MOST_STATES = 1 << 20, /* 13 x 13 with two waypoints fits, and takes some seconds */
};

typedef struct slot_state {
    uint8_t far_end[FIRST_LEG];
    uint64_t ways;
} slot_state;

/* The states after one cell, and a hash table of their positions, counted from 1. */
typedef struct state_table {
    slot_state *states;
    size_t count;
    uint32_t *positions;
    size_t position_count; /* a power of two */
} state_table;

typedef struct open_cell {
    uint8_t column_slot;
    bool has_down, has_right;
    uint8_t legs[2]; /* that end here */
    int leg_count;
} open_cell;

/* Each state leads to at most four. */
static void empty_table(state_table *table, size_t states_before, spar_context *context) {
    size_t most = 4 * states_before;
    table->position_count = 1;
    while (table->position_count <= most) {
        table->position_count *= 2;
    }
    size_t position_bytes = table->position_count * sizeof *table->positions;
    table->positions =
        memset(spar_resize(context, table->positions, position_bytes), 0, position_bytes);
    table->states = spar_resize(context, table->states, most * sizeof *table->states);
    table->count = 0;
}

static size_t hash_of(const slot_state *state) {
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t halves[2];
    memcpy(halves, state->far_end, sizeof halves);
    uint64_t mixed = halves[0] * odd ^ halves[1];
    return (size_t)((mixed ^ mixed >> 29) * odd >> 32);
}

static void add_state(state_table *table, const slot_state *added) {
    for (size_t at = hash_of(added);; at++) {
        uint32_t *position = &table->positions[at & (table->position_count - 1)];
        if (*position == 0) {
            table->states[table->count++] = *added;
            *position = (uint32_t)table->count;
            return;
        }
        slot_state *known = &table->states[*position - 1];
        if (memcmp(known->far_end, added->far_end, sizeof known->far_end) == 0) {
            known->ways = (known->ways + added->ways) % WAYPOINTS_PRIME;
            return;
        }
    }
}

/* Makes one piece of two, given their far ends. False if those belong to different legs. */
static bool connect(slot_state *state, uint8_t first, uint8_t second) {
    if (first < FIRST_LEG) {
        state->far_end[first] = second;
    }
    if (second < FIRST_LEG) {
        state->far_end[second] = first;
    }
    return first < FIRST_LEG || second < FIRST_LEG || first == second;
}

/* `ends` has the far end of each edge that the route uses at this cell. A plain cell has none or
 * joins two. A waypoint gives one to each of its legs, in any order. */
static void use_edges(state_table *next, const open_cell *cell, const slot_state *from,
                      const uint8_t *ends, int count) {
    if (cell->leg_count == 0) {
        slot_state state = *from;
        if (count == 0 || (count == 2 && connect(&state, ends[0], ends[1]))) {
            add_state(next, &state);
        }
        return;
    }
    for (int order = 0; count == cell->leg_count && order < count; order++) {
        slot_state state = *from;
        if (connect(&state, ends[0], cell->legs[order]) &&
            (count == 1 || connect(&state, ends[1], cell->legs[1 - order]))) {
            add_state(next, &state);
        }
    }
}

/* An edge that leaves the cell is a new piece, whose far end is its own slot. */
static void cross_cell(state_table *next, const open_cell *cell, slot_state state) {
    const uint8_t slots[] = {cell->column_slot, RIGHT};
    if (state.far_end[RIGHT] == cell->column_slot) {
        return; /* the two edges that arrive are one piece, which would close a loop */
    }
    uint8_t ends[4];
    int arrived = 0;
    for (int i = 0; i < 2; i++) {
        if (state.far_end[slots[i]] != UNUSED) {
            ends[arrived++] = state.far_end[slots[i]];
            state.far_end[slots[i]] = UNUSED;
        }
    }
    for (int down = 0; down <= cell->has_down; down++) {
        for (int right = 0; right <= cell->has_right; right++) {
            ends[arrived] = cell->column_slot;
            ends[arrived + down] = RIGHT;
            use_edges(next, cell, &state, ends, arrived + down + right);
        }
    }
}

static open_cell cell_at(const waypoints_map *map, int row, int column) {
    open_cell cell = {(uint8_t)(FIRST_COLUMN + column),
                      row + 1 < map->side && map_is_open(map, row + 1, column),
                      column + 1 < map->side && map_is_open(map, row, column + 1)};
    int stop = map_stop_at(map, row, column);
    if (stop > 0) {
        cell.legs[cell.leg_count++] = (uint8_t)(FIRST_LEG + stop - 1);
    }
    if (stop >= 0 && stop < map->count - 1) {
        cell.legs[cell.leg_count++] = (uint8_t)(FIRST_LEG + stop);
    }
    return cell;
}

/* Takes every state in `now` across the cell. The old ones' room becomes the `spare`. */
static void advance(state_table *now, state_table *spare, open_cell cell, spar_context *context) {
    state_table next = *spare;
    empty_table(&next, now->count, context);
    for (size_t i = 0; i < now->count; i++) {
        cross_cell(&next, &cell, now->states[i]);
    }
    *spare = *now;
    *now = next;
}

bool waypoints_residue(const waypoints_map *map, uint64_t *residue, spar_context *context) {
    state_table now = {0};
    state_table spare = {0};
    empty_table(&now, 1, context);
    add_state(&now, &(slot_state){.ways = 1});
    for (int row = 0; row < map->side; row++) {
        for (int column = 0; column < map->side && now.count > 0; column++) {
            if (now.count > MOST_STATES) {
                return false;
            }
            if (map_is_open(map, row, column)) {
                advance(&now, &spare, cell_at(map, row, column), context);
            }
        }
    }
    /* No slot is left in use, so there is one state at most. */
    *residue = now.count > 0 ? now.states[0].ways : 0;
    return true;
}
