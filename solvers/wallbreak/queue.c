/* Breadth-first search over bit sets. In a maze the obvious search spends most of its time on
 * mispredicted branches, so this one expands a wide front without any. */
#include "solvers/wallbreak/fronts.h"

#include <limits.h>

enum {
    WIDEST_THIN_FRONT = 3,
    FEWEST_FOR_SKIPPING = 32, /* rows and columns together; shorter corridors do not repay it */
    LONGEST_WAIT = 64,        /* in steps, between two failed tries at skipping corridors */
};

typedef uint32_t four_cells __attribute__((vector_size(16), aligned(4)));

static inline void clear(uint64_t *bits, uint32_t cell) {
    bits[cell / 64] &= ~((uint64_t)1 << (cell % 64));
}

/* Adds the cell to a front if it is unseen: it is written either way, and kept only then. */
static inline uint32_t *visit(uint64_t *unseen, uint32_t cell, uint32_t *end) {
    bool is_new = is_set(unseen, cell);
    clear(unseen, cell);
    *end = cell;
    return end + is_new;
}

/* Four visits at once. A bit of `ways` is an unseen neighbour, and a table packs those together. */
static inline uint32_t *step_wide(front from, uint64_t *unseen, uint32_t pitch,
                                  const four_cells *offsets, uint32_t *end) {
    const uint64_t bits_in_each_nibble = 0x4332322132212110;
    for (size_t i = 0; i < from.count; i++) {
        uint32_t cell = from.cells[i];
        uint64_t *word = unseen + cell / 64;
        uint64_t above = *(word - pitch / 64);
        uint64_t below = word[pitch / 64];
        uint64_t ways = (above >> (cell % 64) & 1) | (below >> (cell % 64) & 1) << 1 |
                        (uint64_t)is_set(unseen, cell - 1) << 2 |
                        (uint64_t)is_set(unseen, cell + 1) << 3;
        *(word - pitch / 64) = above & ~((uint64_t)1 << (cell % 64));
        word[pitch / 64] = below & ~((uint64_t)1 << (cell % 64));
        clear(unseen, cell - 1);
        clear(unseen, cell + 1);
        *(four_cells *)end = offsets[ways] + cell;
        end += bits_in_each_nibble >> (4 * ways) & 7;
    }
    return end;
}

/* With only a cell or two, each step would wait for the one before. A branch lets the CPU guess its
 * way along the corridor instead. */
static inline uint32_t *step_thin(front from, uint64_t *unseen, uint32_t pitch, uint32_t *end) {
    for (size_t i = 0; i < from.count; i++) {
        uint32_t cell = from.cells[i];
        const uint32_t neighbours[] = {cell - pitch, cell + pitch, cell - 1, cell + 1};
        for (size_t way = 0; way < 4; way++) {
            if (is_set(unseen, neighbours[way])) {
                clear(unseen, neighbours[way]);
                *end++ = neighbours[way];
            }
        }
    }
    return end;
}

static inline uint32_t *step(front from, uint64_t *unseen, uint32_t pitch,
                             const four_cells *offsets, uint32_t *end) {
    return from.count <= WIDEST_THIN_FRONT ? step_thin(from, unseen, pitch, end)
                                           : step_wide(from, unseen, pitch, offsets, end);
}

/* Whether any of the eight cells two steps away is unseen. */
static inline bool can_leap(const uint64_t *unseen, uint32_t cell, uint32_t pitch) {
    uint32_t left = cell - 2;
    unsigned far = bytes_at(unseen, left - 2 * pitch) | bytes_at(unseen, left + 2 * pitch);
    unsigned near = bytes_at(unseen, left - pitch) | bytes_at(unseen, left + pitch);
    unsigned shift = left % 8;
    return ((far >> shift & 0x04) | (near >> shift & 0x0A) |
            (bytes_at(unseen, left) >> shift & 0x11)) != 0;
}

static inline uint32_t *leap(front from, uint64_t *unseen, uint32_t pitch, uint32_t *end) {
    for (size_t i = 0; i < from.count; i++) {
        uint32_t cell = from.cells[i];
        if (can_leap(unseen, cell, pitch)) {
            const uint32_t offsets[] = {2 * pitch, pitch + 1, pitch - 1, 2};
            for (size_t k = 0; k < 4; k++) {
                end = visit(unseen, cell - offsets[k], end);
                end = visit(unseen, cell + offsets[k], end);
            }
        }
    }
    return end;
}

static inline void reserve(front *empty, size_t cells, const workspace *space) {
    if (empty->capacity <= cells) {
        empty->capacity = 2 * cells + 64;
        empty->cells = workspace_allocate(space, empty->capacity, sizeof *empty->cells);
    }
}

/* Makes the cells written to `spare` the front, and the front's old room the spare. */
static inline void replace(front *old, front *spare, const uint32_t *end) {
    front filled = {spare->cells, (size_t)(end - spare->cells), spare->capacity};
    *spare = *old;
    *old = filled;
}

static inline __attribute__((always_inline)) void
advance(fronts *search, front *spare, const four_cells *offsets, const workspace *space) {
    uint32_t pitch = (uint32_t)search->pitch;
    reserve(spare, 4 * search->broken.count + 8 * search->unbroken.count, space);
    uint32_t *end = step(search->broken, search->unseen.broken, pitch, offsets, spare->cells);
    replace(&search->broken, spare, leap(search->unbroken, search->unseen.broken, pitch, end));

    reserve(spare, 4 * search->unbroken.count, space);
    end = step(search->unbroken, search->unseen.unbroken, pitch, offsets, spare->cells);
    replace(&search->unbroken, spare, end);
}

static inline front start_front(uint64_t *unseen, uint32_t start, const workspace *space) {
    front cells = {0};
    reserve(&cells, 1, space);
    cells.count = (size_t)(visit(unseen, start, cells.cells) - cells.cells);
    return cells;
}

/* For each set of ways, how far away those neighbours are. */
static void fill_offsets(four_cells offsets[16], uint32_t pitch) {
    const uint32_t each_way[4] = {-pitch, pitch, UINT32_MAX, 1};
    offsets[0] = (four_cells){0};
    for (unsigned ways = 1; ways < 16; ways++) {
        four_cells others = offsets[ways & (ways - 1)];
        offsets[ways] =
            (four_cells){each_way[__builtin_ctz(ways)], others[0], others[1], others[2]};
    }
}

/* Numbers cells from the spare word before each layer, so that none is ever negative. The broken
 * front has taken its first step. */
static inline fronts start_search(const bit_grid *grid, layers sets, uint32_t start,
                                  const workspace *space) {
    memcpy(sets.unbroken, grid_row(grid, -GRID_GUARD), grid_word_count(grid) * sizeof(uint64_t));
    memcpy(sets.broken, grid_row(grid, -GRID_GUARD), grid_word_count(grid) * sizeof(uint64_t));
    fronts search = {{sets.unbroken - 1, sets.broken - 1}, .pitch = (int32_t)grid->stride * 64};
    search.unbroken = start_front(search.unseen.unbroken, start, space);
    clear(search.unseen.broken, start);
    reserve(&search.broken, 4, space);
    uint32_t *end = step_thin(search.unbroken, search.unseen.broken, (uint32_t)search.pitch,
                              search.broken.cells);
    search.broken.count = (size_t)(end - search.broken.cells);
    return search;
}

int queue_search(const bit_grid *grid, layers sets, const workspace *space) {
    uint32_t pitch = (uint32_t)grid->stride * 64;
    uint32_t start = 64 + GRID_GUARD * pitch;
    uint32_t goal = start + (uint32_t)(grid->rows - 1) * pitch + (uint32_t)grid->columns - 1;
    if (goal == start) {
        return 1;
    }
    front spare = {0};
    four_cells offsets[16];
    fill_offsets(offsets, pitch);
    fronts search = start_search(grid, sets, start, space);
    int length = 2;
    for (int wait = 1, next_try = grid->rows + grid->columns < FEWEST_FOR_SKIPPING ? INT_MAX : 0;
         is_set(search.unseen.broken, goal);) {
        size_t width = search.unbroken.count + search.broken.count;
        if (width == 0) {
            return -1;
        }
        if (length >= next_try && width <= MOST_CORRIDORS) {
            int skipped = skip_corridors(search);
            length += skipped;
            wait = skipped > 4 ? 1 : wait + (wait < LONGEST_WAIT ? wait : 0);
            next_try = length + wait;
        } else {
            advance(&search, &spare, offsets, space);
            length++;
        }
    }
    return length;
}
