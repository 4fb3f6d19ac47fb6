/* A walk with d steps up or left has rows + columns - 1 + 2d cells. So search by d: pass d finds
 * every cell that a walk with d such steps reaches.
 *
 * A pass updates words in reading order and in place. The words above and to the left are then
 * already this pass's, which makes steps down and right free, while those below and to the right
 * are still the last pass's, which makes a step up or left cost one. */
#include "solvers/wallbreak/search.h"

#include <string.h>

/* For each word that it newly reaches, the sweep may spend one word update for every so many cells
 * that a word holds. Past that, the front is too thin for words to pay. */
enum {
    CELLS_PER_UPDATE = 4,
    STARTING_CREDIT = 8,
};

typedef struct sweep {
    const uint64_t *open;
    uint64_t *unbroken, *broken; /* the cells reached; `broken` includes walls stepped into */
    size_t stride;
    /* A row's words are tracked in at most 64 groups of 2^group_shift. */
    unsigned group_shift;
    uint64_t *changed;       /* for each row, the groups that the last pass changed */
    int first_row, last_row; /* of those with any */
    int64_t credit, credit_per_word;
} sweep;

/* Spreads `seeds` to the right through `open`, of which they are part. The obvious code is a loop
 * of `seeds |= seeds << 1 & open`. The addition does it at once: a seed's carry runs along its
 * stretch of open cells, and flips each of them. */
static inline uint64_t run_right(uint64_t seeds, uint64_t open) {
    return (((seeds + open) ^ open) & open) | seeds;
}

/* The cells of a word that have a reached neighbour. */
static inline uint64_t beside(const uint64_t *word, size_t stride, uint64_t carry) {
    return *(word - stride) | word[stride] | word[0] >> 1 | word[1] << 63 | carry;
}

/* Updates words from `word` on for as long as they are `due` or something runs into them. Returns
 * the word after, and adds the groups that changed to `*changed`. */
static inline size_t update_run(sweep *state, size_t row_start, size_t word, uint64_t due,
                                uint64_t *changed) {
    const size_t stride = state->stride;
    const uint64_t *open = state->open + row_start;
    uint64_t *unbroken = state->unbroken + row_start;
    uint64_t *broken = state->broken + row_start;
    uint64_t unbroken_carry = *(unbroken + word - 1) >> 63;
    uint64_t broken_carry = *(broken + word - 1) >> 63;
    const int64_t credit_per_word = state->credit_per_word;
    int64_t credit = 0;
    uint64_t gained = 0;
    do {
        uint64_t entered = beside(unbroken + word, stride, unbroken_carry);
        uint64_t now_unbroken = run_right((entered & open[word]) | unbroken[word], open[word]);
        /* A step from an unbroken walk may go anywhere: into a wall, it is the break. */
        entered |= now_unbroken << 1 | broken[word];
        uint64_t walked = beside(broken + word, stride, broken_carry) & open[word];
        uint64_t now_broken = run_right(entered | walked, entered | open[word]);

        gained = (now_unbroken ^ unbroken[word]) | (now_broken ^ broken[word]);
        credit += (broken[word] == 0 && (now_broken & open[word]) ? credit_per_word : 0) - 1;
        *changed |= (uint64_t)(gained != 0) << (word >> state->group_shift);
        unbroken[word] = now_unbroken;
        broken[word] = now_broken;
        unbroken_carry = now_unbroken >> 63;
        broken_carry = now_broken >> 63;
        word++;
    } while (word < stride && ((due >> (word >> state->group_shift) & 1) || gained >> 63));
    state->credit += credit;
    return word;
}

static uint64_t update_row(sweep *state, int row, uint64_t due) {
    uint64_t changed = 0;
    while (due) {
        size_t word = (size_t)__builtin_ctzll(due) << state->group_shift;
        word = update_run(state, (size_t)row * state->stride, word, due, &changed);
        due = word < state->stride ? due & UINT64_MAX << (word >> state->group_shift) : 0;
    }
    return changed;
}

/* False if nothing changed. */
static bool run_pass(sweep *state, int rows) {
    int row = state->first_row > 0 ? state->first_row - 1 : 0;
    int last_due = state->last_row;
    state->first_row = -1;
    for (uint64_t above = 0; row < rows && (above || row <= last_due); row++) {
        uint64_t *changed = &state->changed[row];
        uint64_t due = above | changed[0] | changed[0] >> 1 | changed[1];
        above = changed[0] = update_row(state, row, due);
        state->credit--;
        if (above) {
            state->first_row = state->first_row < 0 ? row : state->first_row;
            state->last_row = row;
        }
    }
    return state->first_row >= 0;
}

static sweep start_sweep(const bit_grid *grid, layers sets, const workspace *space) {
    memset(sets.unbroken, 0, grid_word_count(grid) * sizeof(uint64_t));
    memset(sets.broken, 0, grid_word_count(grid) * sizeof(uint64_t));
    size_t marks = (size_t)grid->rows + 1;
    sweep state = {.open = grid->words,
                   .unbroken = sets.unbroken + GRID_GUARD * grid->stride,
                   .broken = sets.broken + GRID_GUARD * grid->stride,
                   .stride = grid->stride,
                   .changed = workspace_allocate(space, marks, sizeof(uint64_t)),
                   .credit = STARTING_CREDIT,
                   .credit_per_word =
                       1 + (grid->columns < 64 ? grid->columns : 64) / CELLS_PER_UPDATE};
    while ((grid->stride - 1) >> state.group_shift >= 64) {
        state.group_shift++;
    }
    memset(state.changed, 0, marks * sizeof(uint64_t));
    /* The walk enters from the guard cell above the start. */
    *(state.unbroken - grid->stride) = 1;
    state.changed[0] = 1;
    return state;
}

int sweep_search(const bit_grid *grid, layers sets, bool may_give_up, const workspace *space) {
    sweep state = start_sweep(grid, sets, space);
    bit_grid reached = {grid->rows, grid->columns, grid->stride, state.broken};
    for (int detours = 0; run_pass(&state, grid->rows); detours++) {
        if (grid_is_open(&reached, grid->rows - 1, grid->columns - 1)) {
            return grid->rows + grid->columns - 1 + 2 * detours;
        }
        if (may_give_up && state.credit < 0) {
            return SWEEP_GAVE_UP;
        }
    }
    return -1;
}
