/* A route is its legs: disjoint paths, each from one waypoint to the next. Cells are decided in
 * reading order, and all that matters of those behind is how paths cross the frontier.
 *
 * Each edge on the frontier is a plug, one byte of the state. A piece of path that hangs from a
 * waypoint shows as its leg's label. A piece with both ends on the frontier shows as a pair of
 * brackets, which nest because paths cannot cross. At the cell in column c, plug c is the edge from
 * its left and plug c + 1 the edge from above; afterwards they are the edges down and right. */
#include "solvers/waypoints/states.h"
#include "solvers/waypoints/waypoints.h"

enum {
    NO_PLUG,
    OPENING,
    CLOSING,
    FIRST_LEG,
};

typedef struct cell_step {
    int column;
    bool can_go_down, can_go_right;
    int legs[2]; /* those that end on this cell, if it is a waypoint */
    int leg_count;
    state_list *next;
    state_finder *finder;
    const workspace *space;
} cell_step;

static inline uint128 plug_bits(unsigned plug, int position) {
    return (uint128)plug << (8 * position);
}

static inline unsigned plug_at(const uint128 *plugs, int position) {
    return ((const uint8_t *)plugs)[position];
}

static inline int partner_of(const uint128 *plugs, int position) {
    int direction = plug_at(plugs, position) == OPENING ? 1 : -1;
    for (int depth = direction; depth != 0;) {
        position += direction;
        depth += (plug_at(plugs, position) == OPENING) - (plug_at(plugs, position) == CLOSING);
    }
    return position;
}

/* Joins the piece at `position` to an end that shows as `plug`: its far end now shows as that. Two
 * labels may meet only if they are the same, which completes their leg. */
static inline bool join(uint128 *plugs, int position, unsigned plug) {
    unsigned own = plug_at(plugs, position);
    uint128 change = plug_bits(own, position);
    if (own < FIRST_LEG) {
        unsigned opposite = own ^ OPENING ^ CLOSING;
        change |= plug_bits(opposite ^ plug, partner_of(plugs, position));
    }
    *plugs ^= change;
    return own < FIRST_LEG || own == plug;
}

static inline void emit(const cell_step *cell, uint128 plugs, uint128 ways) {
    state_merge(cell->next, cell->finder, (state){plugs, ways}, cell->space);
}

/* One path leaves the cell. Where it can go both ways, only down is recorded: add_right_turns makes
 * the twin afterwards, which halves the look-ups. */
static inline void emit_one(const cell_step *cell, uint128 others, unsigned plug, uint128 ways) {
    if (cell->can_go_down || cell->can_go_right) {
        emit(cell, others | plug_bits(plug, cell->column + !cell->can_go_down), ways);
    }
}

/* Two paths leave the cell. Only one state can lead to this one, so there is nothing to look up. */
static inline void emit_two(const cell_step *cell, state from, unsigned down, unsigned right) {
    if (cell->can_go_down && cell->can_go_right) {
        from.plugs |= plug_bits(down | right << 8, cell->column);
        state_append(cell->next, from, cell->space);
    }
}

static void add_right_turns(const cell_step *cell) {
    for (size_t i = 0, count = cell->next->count; i < count; i++) {
        const state *from = &cell->next->items[i];
        unsigned down = plug_at(&from->plugs, cell->column);
        if (down != NO_PLUG && plug_at(&from->plugs, cell->column + 1) == NO_PLUG) {
            state twin = {from->plugs ^ plug_bits(down | down << 8, cell->column), from->ways};
            state_append(cell->next, twin, cell->space);
        }
    }
}

/* Two paths meet in a plain cell. */
static inline void meet(const cell_step *cell, state from, unsigned left, unsigned up) {
    if (left == OPENING && up == CLOSING) {
        return; /* the two ends of one piece: a loop */
    }
    if (left == CLOSING && up == OPENING) {
        emit(cell, from.plugs ^ plug_bits(left | up << 8, cell->column), from.ways);
        return;
    }
    /* The bracket that moves is the one whose partner lies on the far side from the other plug. */
    bool up_moves = left >= FIRST_LEG || up == OPENING;
    unsigned kept = up_moves ? left : up;
    if (join(&from.plugs, cell->column + up_moves, kept)) {
        emit(cell, from.plugs ^ plug_bits(kept, cell->column + !up_moves), from.ways);
    }
}

static inline void cross_plain_cell(const cell_step *cell, const state *from) {
    unsigned left = plug_at(&from->plugs, cell->column);
    unsigned up = plug_at(&from->plugs, cell->column + 1);
    if (left != NO_PLUG && up != NO_PLUG) {
        meet(cell, *from, left, up);
    } else if (left != NO_PLUG || up != NO_PLUG) {
        emit_one(cell, from->plugs ^ plug_bits(left | up << 8, cell->column), left | up,
                 from->ways);
    } else {
        emit(cell, from->plugs, from->ways);
        emit_two(cell, *from, OPENING, CLOSING);
    }
}

/* Each of the waypoint's legs takes one edge: first those that come in, then those that go out.
 */
static void cross_waypoint(const cell_step *cell, state from, int first_leg) {
    unsigned leg = FIRST_LEG + (unsigned)cell->legs[first_leg];
    unsigned other_leg = FIRST_LEG + (unsigned)cell->legs[!first_leg];
    int left = cell->leg_count;
    for (int position = cell->column; position <= cell->column + 1; position++) {
        if (plug_at(&from.plugs, position) != NO_PLUG) {
            if (left-- == 0 || !join(&from.plugs, position, leg)) {
                return;
            }
            leg = other_leg;
        }
    }
    if (left == 0) {
        emit(cell, from.plugs, from.ways);
    } else if (left == 1) {
        emit_one(cell, from.plugs, leg, from.ways);
    } else {
        emit_two(cell, from, leg, other_leg);
    }
}

static void cross_cell(const cell_step *cell, const state_list *now) {
    cell->next->count = 0;
    state_finder_reset(cell->finder, cell->leg_count == 2 ? 2 * now->count : now->count,
                       cell->space);
    for (size_t i = 0; cell->leg_count == 0 && i < now->count; i++) {
        cross_plain_cell(cell, &now->items[i]);
    }
    for (int first_leg = 0; first_leg < cell->leg_count; first_leg++) {
        for (size_t i = 0; i < now->count; i++) {
            cross_waypoint(cell, now->items[i], first_leg);
        }
    }
    if (cell->can_go_down && cell->can_go_right) {
        add_right_turns(cell);
    }
}

static void describe_cell(cell_step *cell, const waypoints_map *map, int row, int column) {
    cell->column = column;
    cell->can_go_down = map->open[row + 1] >> column & 1;
    cell->can_go_right = map->open[row] >> (column + 1) & 1;
    cell->leg_count = legs_ending_at(map, row, column, cell->legs);
}

uint128 waypoints_frontier(const waypoints_map *map, const workspace *space) {
    state_list lists[2] = {{0}};
    state_finder finder = {0};
    state_list *now = &lists[0];
    cell_step cell = {.next = &lists[1], .finder = &finder, .space = space};
    state_append(now, (state){0, 1}, space);
    for (int row = 0; row < map->side && now->count > 0; row++) {
        for (int column = 0; column < map->side; column++) {
            if (map->open[row] >> column & 1) {
                describe_cell(&cell, map, row, column);
                cross_cell(&cell, now);
                state_list *done = now;
                now = cell.next;
                cell.next = done;
            }
        }
        /* The next row starts with an empty edge on its left. */
        for (size_t i = 0; i < now->count; i++) {
            now->items[i].plugs <<= 8;
        }
        space->progress(space->owner, (uint64_t)row + 1, map->side);
    }
    /* No edge leaves the last cell, so the only state left, if any, is the empty frontier. */
    return now->count > 0 ? now->items[0].ways : 0;
}
