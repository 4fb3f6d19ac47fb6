/* Breadth-first search over bit sets. In a maze the obvious search spends most of its time on
 * mispredicted branches, so this one visits a neighbour without any. */
#include "fronts.h"

enum {
    LONGEST_WAIT = 64 /* in steps, between two failed tries at skipping corridors */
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
static inline uint32_t *step(const fronts *search, const front *from, uint64_t *unseen,
                             uint32_t *end) {
    const uint64_t bits_in_each_nibble = 0x4332322132212110;
    const size_t stride = (size_t)search->pitch / 64;
    for (size_t i = 0, count = from->count; i < count; i++) {
        uint32_t cell = from->cells[i];
        uint64_t *word = unseen + cell / 64;
        uint64_t above = *(word - stride);
        uint64_t below = word[stride];
        uint64_t ways = (above >> (cell % 64) & 1) | (below >> (cell % 64) & 1) << 1 |
                        (uint64_t)is_set(unseen, cell - 1) << 2 |
                        (uint64_t)is_set(unseen, cell + 1) << 3;
        *(word - stride) = above & ~((uint64_t)1 << (cell % 64));
        word[stride] = below & ~((uint64_t)1 << (cell % 64));
        clear(unseen, cell - 1);
        clear(unseen, cell + 1);
        *(four_cells *)end = *(const four_cells *)search->offsets[ways] + cell;
        end += bits_in_each_nibble >> (4 * ways) & 7;
    }
    return end;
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

static inline uint32_t *leap(const front *from, uint64_t *unseen, uint32_t pitch, uint32_t *end) {
    for (size_t i = 0; i < from->count; i++) {
        uint32_t cell = from->cells[i];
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

static inline void advance(fronts *search, front *spare, const workspace *space) {
    uint32_t pitch = (uint32_t)search->pitch;
    reserve(spare, 4 * search->broken.count + 8 * search->unbroken.count, space);
    uint32_t *end = step(search, &search->broken, search->unseen.broken, spare->cells);
    replace(&search->broken, spare, leap(&search->unbroken, search->unseen.broken, pitch, end));

    reserve(spare, 4 * search->unbroken.count, space);
    end = step(search, &search->unbroken, search->unseen.unbroken, spare->cells);
    replace(&search->unbroken, spare, end);
}

static void start_front(front *cells, uint64_t *unseen, uint32_t start, const workspace *space) {
    reserve(cells, 1, space);
    cells->count = (size_t)(visit(unseen, start, cells->cells) - cells->cells);
}

static void fill_offsets(fronts *search) {
    const int32_t each_way[4] = {-search->pitch, search->pitch, -1, 1};
    for (unsigned ways = 1; ways < 16; ways++) {
        uint32_t *offsets = search->offsets[ways];
        offsets[0] = (uint32_t)each_way[__builtin_ctz(ways)];
        memcpy(offsets + 1, search->offsets[ways & (ways - 1)], 3 * sizeof *offsets);
    }
}

/* Numbers cells from the spare word before each layer, so that none is ever negative. */
static fronts start_search(const bit_grid *grid, layers sets, uint32_t start, front *spare,
                           const workspace *space) {
    memcpy(sets.unbroken, grid_row(grid, -GRID_GUARD), grid_word_count(grid) * sizeof(uint64_t));
    memcpy(sets.broken, grid_row(grid, -GRID_GUARD), grid_word_count(grid) * sizeof(uint64_t));
    fronts search = {{sets.unbroken - 1, sets.broken - 1}, .pitch = (int32_t)grid->stride * 64};
    fill_offsets(&search);
    start_front(&search.broken, search.unseen.broken, start, space);
    advance(&search, spare, space);
    start_front(&search.unbroken, search.unseen.unbroken, start, space);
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
    fronts search = start_search(grid, sets, start, &spare, space);
    int length = 2;
    for (int wait = 1, next_try = 0; is_set(search.unseen.broken, goal);) {
        size_t width = search.unbroken.count + search.broken.count;
        if (width == 0) {
            return -1;
        }
        if (length >= next_try && width <= MOST_CORRIDORS) {
            int skipped = skip_corridors(&search);
            length += skipped;
            wait = skipped > 4 ? 1 : wait + (wait < LONGEST_WAIT ? wait : 0);
            next_try = length + wait;
        } else {
            advance(&search, &spare, space);
            length++;
        }
    }
    return length;
}
