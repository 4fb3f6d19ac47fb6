/* The programme of frontier.c, with each state split in two: the edges that paths cross, and their
 * pairing. What a cell does to a pairing does not depend on where the other paths cross. So it is
 * worked out once, as a renumbering, and then serves every set of edges in every row.
 *
 * At the cell in column c, edge c comes from its left and edge c + 1 from above; afterwards they
 * are the edges down and right. This file plans each cell's sums, and tallies.c does them. */
#include "solvers/waypoints/tallies.h"
#include "solvers/waypoints/waypoints.h"

enum {
    DOWN = 1,
    RIGHT = 2,
    BOTH_EDGES = DOWN | RIGHT,
    JUNCTION_KINDS = 6, /* 0 to 2 paths arrive, and a waypoint's legs have two orders */
    FEWEST_WAYS_FOR_THREADS = 1 << 14, /* a cell then takes some 50 microseconds */
};

typedef struct programme {
    size_t edge_count;
    tally_list now, next;
    uint16_t *places;          /* by edges: where `next` has that tally, if it has one */
    uint8_t *bit_counts;       /* by edges */
    catalogue *before, *after; /* by crossings; they differ only at a waypoint */
    renumbering *renumberings; /* from the one to the other, by crossings and junction */
    team *threads;             /* NULL while there is one */
    const workspace *space;
} programme;

typedef struct cell_plan {
    int column;
    unsigned exits; /* DOWN and RIGHT, where that neighbour is open */
    int leg_count, legs[2];
} cell_plan;

/* `places` is never cleared. An entry counts only if the tally that it names agrees. */
static inline tally *next_tally(programme *state, unsigned edges) {
    tally_list *next = &state->next;
    size_t place = state->places[edges];
    if (place >= next->count || next->items[place].edges != edges) {
        place = next->count++;
        state->places[edges] = (uint16_t)place;
        next->items[place] = (tally){(uint16_t)edges, state->bit_counts[edges]};
    }
    return &next->items[place];
}

static inline tally *plan_term(programme *state, unsigned edges, term added, uint32_t last_number) {
    tally *sum = next_tally(state, edges);
    sum->terms[sum->term_count++] = added;
    sum->last_number = last_number > sum->last_number ? last_number : sum->last_number;
    return sum;
}

/* At a junction, two paths touch a plain cell, and a waypoint has one for each leg. */
static inline int paths_leaving(const cell_plan *cell, int arriving) {
    return (cell->leg_count > 0 ? cell->leg_count : 2) - arriving;
}

/* A lone path that can go both ways is sent down, and add_right_turns makes its twin. */
static inline unsigned exits_taken(const cell_plan *cell, int leaving) {
    if (leaving == 1) {
        return cell->exits == RIGHT ? RIGHT : DOWN;
    }
    return leaving == 2 ? BOTH_EDGES : 0;
}

static inline unsigned edges_after(const cell_plan *cell, unsigned edges, unsigned taken) {
    return (edges & ~((unsigned)BOTH_EDGES << cell->column)) | taken << cell->column;
}

/* No path enters the cell, or one passes through it, so the pairing stays as it is. */
static inline void plan_passage(programme *state, const cell_plan *cell, size_t source, int paths) {
    const tally *from = &state->now.items[source];
    unsigned taken = exits_taken(cell, paths);
    if (!(taken & ~cell->exits)) {
        plan_term(state, edges_after(cell, from->edges, taken),
                  (term){(uint16_t)source, SAME_NUMBERS}, last_pairing(from));
    }
}

/* Which renumbering takes the tally through the junction. Afterwards it covers the whole tally. */
static inline uint16_t prepare_renumbering(programme *state, const cell_plan *cell,
                                           const tally *from, int arriving, int first_leg) {
    int position = state->bit_counts[from->edges & ((1U << cell->column) - 1)];
    size_t which = (from->crossings * state->edge_count + (size_t)position) * JUNCTION_KINDS +
                   (size_t)(2 * arriving + first_leg);
    if (state->renumberings[which].last_before < last_pairing(from)) {
        junction here = {
            position, arriving, cell->leg_count, {cell->legs[first_leg], cell->legs[!first_leg]}};
        int crossings = from->crossings - arriving + paths_leaving(cell, arriving);
        renumbering_extend(&state->renumberings[which], last_pairing(from), &here,
                           &state->before[from->crossings], &state->after[crossings], state->space);
    }
    return (uint16_t)which;
}

static inline void plan_junction(programme *state, const cell_plan *cell, size_t source,
                                 int arriving, int first_leg) {
    const tally *from = &state->now.items[source];
    int leaving = paths_leaving(cell, arriving);
    unsigned taken = exits_taken(cell, leaving);
    if (leaving < 0 || (taken & ~cell->exits)) {
        return;
    }
    uint16_t which = prepare_renumbering(state, cell, from, arriving, first_leg);
    const renumbering *table = &state->renumberings[which];
    unsigned edges = edges_after(cell, from->edges, taken);
    if (cell->leg_count == 0 && arriving == 0) {
        /* This is the tally's only term. The piece enters the next cell, so the wait ends there. */
        term copy = {(uint16_t)source, SAME_NUMBERS};
        plan_term(state, edges, copy, from->last_number)->deferred = table;
    } else if (table->last_after != DEAD_NUMBER) {
        plan_term(state, edges, (term){(uint16_t)source, which}, table->last_after);
    }
}

static void plan_sums(programme *state, const cell_plan *cell) {
    state->next.count = 0;
    for (size_t source = 0; source < state->now.count; source++) {
        const tally *from = &state->now.items[source];
        if (from->last_number == DEAD_NUMBER) {
            continue;
        }
        int arriving = state->bit_counts[from->edges >> cell->column & BOTH_EDGES];
        for (int first_leg = 0; first_leg < cell->leg_count; first_leg++) {
            plan_junction(state, cell, source, arriving, first_leg);
        }
        if (cell->leg_count == 0 && arriving != 2) {
            plan_passage(state, cell, source, arriving);
        }
        if (cell->leg_count == 0 && arriving != 1) {
            plan_junction(state, cell, source, arriving, 0);
        }
    }
}

/* A path has as many ways to turn right as to go down, so the two tallies share their counts. */
static void add_right_turns(tally_list *list, int column) {
    for (size_t i = 0, count = list->count; i < count; i++) {
        if ((list->items[i].edges >> column & BOTH_EDGES) == DOWN) {
            tally *twin = &list->items[list->count++];
            *twin = list->items[i];
            twin->edges ^= (uint16_t)(BOTH_EDGES << column);
        }
    }
}

static catalogue *new_catalogues(const programme *state) {
    return workspace_zeroed(state->space, state->edge_count + 1, sizeof(catalogue));
}

static void renumber_between(programme *state, catalogue *before, catalogue *after) {
    size_t count = (state->edge_count + 1) * state->edge_count * JUNCTION_KINDS;
    state->renumberings = workspace_zeroed(state->space, count, sizeof(renumbering));
    state->before = before;
    state->after = after;
}

/* A waypoint changes the labels of every pairing, so it starts the catalogues afresh. */
static void cross_cell(programme *state, const cell_plan *cell) {
    if (cell->leg_count > 0) {
        renumber_between(state, state->before, new_catalogues(state));
    }
    plan_sums(state, cell);
    tallies_place(&state->next, state->space);
    tallies_add_up(&state->next, &state->now, state->renumberings, state->threads);
    if (cell->exits == BOTH_EDGES) {
        add_right_turns(&state->next, cell->column);
    }
    if (cell->leg_count > 0) {
        renumber_between(state, state->after, state->after);
    }
    tally_list done = state->now;
    state->now = state->next;
    state->next = done;
}

static void cross_row(programme *state, const waypoints_map *map, int row) {
    for (int column = 0; column < map->side; column++) {
        if (map->open[row] >> column & 1) {
            cell_plan cell = {column, (map->open[row + 1] >> column & DOWN) |
                                          (map->open[row] >> column & RIGHT)};
            cell.leg_count = legs_ending_at(map, row, column, cell.legs);
            cross_cell(state, &cell);
        }
    }
    /* The next row starts with an empty edge on its left. */
    for (size_t i = 0; i < state->now.count; i++) {
        state->now.items[i].edges = (uint16_t)(state->now.items[i].edges << 1);
    }
    state->space->progress(state->space->owner, (uint64_t)row + 1, map->side);
}

/* One state, which no path crosses. */
static programme start_programme(int side, const workspace *space) {
    programme state = {.edge_count = (size_t)side + 1, .space = space};
    size_t edge_sets = (size_t)1 << state.edge_count;
    /* The crossings of a frontier's states are all even or all odd. */
    state.now.items = workspace_allocate(space, edge_sets / 2, sizeof(tally));
    state.next.items = workspace_allocate(space, edge_sets / 2, sizeof(tally));
    state.places = workspace_zeroed(space, edge_sets, sizeof *state.places);
    state.bit_counts = workspace_zeroed(space, edge_sets, sizeof *state.bit_counts);
    for (size_t edges = 1; edges < edge_sets; edges++) {
        state.bit_counts[edges] = (uint8_t)(state.bit_counts[edges / 2] + edges % 2);
    }
    catalogue *catalogues = new_catalogues(&state);
    renumber_between(&state, catalogues, catalogues);
    state.now.items[state.now.count++] =
        (tally){.last_number = catalogue_number(catalogues, 0, space)};
    tallies_place(&state.now, space);
    state.now.ways[FIRST_NUMBER] = 1;
    return state;
}

/* One thread plans, and all of them add. */
static void cross_rows_with_threads(programme *state, const waypoints_map *map, int first_row) {
    team threads = {0};
    state->threads = &threads;
#pragma omp parallel num_threads(state->space->threads(state->space->owner))
    {
#pragma omp master
        {
            for (int row = first_row; row < map->side; row++) {
                cross_row(state, map, row);
            }
            team_dismiss(&threads);
        }
        team_serve(&threads);
    }
    state->threads = NULL;
}

uint128 waypoints_dense(const waypoints_map *map, const workspace *space) {
    programme state = start_programme(map->side, space);
    for (int row = 0; row < map->side && state.now.count > 0; row++) {
        if (state.now.ways_used >= FEWEST_WAYS_FOR_THREADS && space->threads(space->owner) > 1) {
            cross_rows_with_threads(&state, map, row);
            break;
        }
        cross_row(&state, map, row);
    }
    /* No edge leaves the last cell, so a tally that is left has just the empty pairing. */
    return state.now.count > 0 ? state.now.ways[FIRST_NUMBER] : 0;
}
