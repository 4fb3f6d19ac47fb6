/* A clean row goes through a vector kernel. Any other is read again, a character at a time, by code
 * that forgives or explains. */
#include "problems/grid/grid_text.h"

#include "problems/grid/kernels.h"
#include "runtime/read/reader.h"
#include "solvers/grid/pack.h"

#include <string.h>

enum {
    ALLOCATED_ON_TRUST = 1 << 18 /* bytes; a larger grid grows as its rows arrive */
};

typedef struct grid_reader {
    spar_reader *reader;
    const grid_format *format;
    bit_grid *grid;
    pack_function *pack; /* NULL if rows cannot be clean */
    int row;
    /* When everything is on one line, only spaces show where rows end. So cells must come in runs
     * of one length: a cell, a row, or the whole grid. */
    uint64_t run, first_run;
    text_place run_start;
} grid_reader;

static bool must_be_open(const grid_reader *state, int column) {
    return state->format->open_corners &&
           ((state->row == 0 && column == 0) ||
            (state->row == state->grid->rows - 1 && column == state->grid->columns - 1));
}

static bool read_clean_row(const grid_reader *state) {
    const bit_grid *grid = state->grid;
    stream *bytes = &state->reader->bytes;
    size_t columns = (size_t)grid->columns;
    uint64_t *words = grid_row(grid, state->row);
    words[grid->stride - 1] = 0;
    if (!state->pack || stream_fill(bytes, columns + 1) <= columns ||
        (bytes->at[columns] != '\n' && bytes->at[columns] != '\r') ||
        !state->pack(bytes->at, columns, state->format->open, state->format->closed, words) ||
        (must_be_open(state, 0) && !grid_is_open(grid, state->row, 0)) ||
        (must_be_open(state, grid->columns - 1) &&
         !grid_is_open(grid, state->row, grid->columns - 1))) {
        return false;
    }
    reader_skip_ascii(state->reader, columns);
    return true;
}

static bool is_cell(const grid_reader *state, uint32_t character) {
    const grid_format *format = state->format;
    return character == (uint8_t)format->open || character == (uint8_t)format->closed ||
           (format->also_closed && character == (uint8_t)format->also_closed &&
            !spar_strict(state->reader));
}

static bool end_run(grid_reader *state) {
    const bit_grid *grid = state->grid;
    uint64_t run = state->run;
    state->run = 0;
    if (run == 0 || state->reader->layout != LAYOUT_ONE_LINE) {
        return true;
    }
    if (!state->first_run && (run == 1 || run == grid_cells(grid))) {
        state->first_run = run;
    }
    state->first_run = state->first_run ? state->first_run : (uint64_t)grid->columns;
    return run == state->first_run ||
           reader_fail_at(state->reader, state->run_start,
                          "expected cells in groups of %d, as the grid is on one line, found %d",
                          (int)state->first_run, (int)run);
}

static bool refuse_cell(const grid_reader *state, int column) {
    spar_reader *reader = state->reader;
    const bit_grid *grid = state->grid;
    if (!ends_line(reader_peek(reader)) || (spar_strict(reader) && reader_peek(reader) == '\r')) {
        return reader_expected(reader, "'%c' or '%c' in row %d", state->format->open,
                               state->format->closed, state->row + 1);
    }
    if (column == 0) {
        return reader_expected(reader, "row %d of %d%s", state->row + 1, grid->rows,
                               reader->layout == LAYOUT_ONE_LINE ? " on the header's line" : "");
    }
    return reader_fail_at(reader, reader->place, "expected %d cells in row %d, found %d",
                          grid->columns, state->row + 1, column);
}

static bool read_cell(grid_reader *state, int column) {
    spar_reader *reader = state->reader;
    if (reader_skip_spaces(reader) && !end_run(state)) {
        return false;
    }
    if (spar_strict(reader) && state->format->spaced && column > 0 &&
        !ends_line(reader_peek(reader)) && !reader_seek_value(reader, "the next cell")) {
        return false;
    }
    uint32_t character = reader_peek(reader);
    if (!is_cell(state, character)) {
        return refuse_cell(state, column);
    }
    bool open = character == (uint8_t)state->format->open;
    if (!open && must_be_open(state, column)) {
        return reader_fail_at(reader, reader->place, "expected '%c' at the %s, found a wall",
                              state->format->open, state->row + column == 0 ? "start" : "goal");
    }
    grid_set(state->grid, state->row, column, open);
    state->run_start = state->run++ ? state->run_start : reader->place;
    reader_advance(reader);
    return true;
}

static bool read_row_slowly(grid_reader *state) {
    spar_reader *reader = state->reader;
    const bit_grid *grid = state->grid;
    memset(grid_row(grid, state->row), 0, grid->stride * sizeof(uint64_t));
    for (int column = 0; column < grid->columns; column++) {
        if (!read_cell(state, column)) {
            return false;
        }
    }
    bool at_space = reader_skip_spaces(reader);
    bool more_cells = is_cell(state, reader_peek(reader));
    bool is_last = state->row == grid->rows - 1;
    if (reader->layout != LAYOUT_ONE_LINE ? more_cells : more_cells && is_last && !at_space) {
        return reader_fail_at(reader, reader->place, "expected %d cell%s in row %d, found more",
                              grid->columns, grid->columns == 1 ? "" : "s", state->row + 1);
    }
    return !(at_space || is_last) || end_run(state);
}

/* Makes room for `rows` rows and the guards. */
static void make_room(bit_grid *grid, int rows, spar_context *context) {
    size_t guard = GRID_GUARD * grid->stride;
    size_t bytes = ((size_t)rows * grid->stride + 2 * guard) * sizeof(uint64_t);
    uint64_t *block = grid->words ? grid->words - guard : NULL;
    block = !block && rows == grid->rows ? spar_alloc(context, bytes)
                                         : spar_resize(context, block, bytes);
    memset(block, 0, guard * sizeof *block);
    grid->words = block + guard;
    memset(grid_row(grid, rows), 0, guard * sizeof *block);
}

static pack_function *choose_pack(const spar_reader *reader, const grid_format *format) {
    if (format->spaced || reader->mode == READ_TOLERANT_SLOWLY ||
        reader->layout == LAYOUT_ONE_LINE) {
        return NULL;
    }
    bool has_vectors = spar_best_isa() == VECTOR_ISA && reader->mode != READ_TOLERANT_PORTABLY;
    return has_vectors ? VECTOR_KERNEL(pack_row) : pack_row_portable;
}

bit_grid *grid_read(spar_reader *reader, const grid_format *format, int rows, int columns,
                    spar_context *context) {
    bit_grid *grid = spar_alloc(context, sizeof *grid);
    *grid = (bit_grid){rows, columns, grid_stride(columns), NULL};
    grid_reader state = {reader, format, grid, choose_pack(reader, format), .row = 0};
    text_place first_cell = reader->place;
    for (int room = 0; state.row < rows; state.row++) {
        if (state.row == room) {
            room = room ? 4 * room : ALLOCATED_ON_TRUST / (int)(grid->stride * sizeof(uint64_t));
            room = room < rows ? room : rows;
            make_room(grid, room, context);
        }
        if (!(read_clean_row(&state) || read_row_slowly(&state)) || !spar_end_line(reader)) {
            return NULL;
        }
    }
    reader->last_value = first_cell;
    return grid;
}

bit_grid *grid_read_with_header(spar_reader *reader, const grid_format *format, int least, int most,
                                spar_context *context) {
    int64_t rows = 0;
    int64_t columns = 0;
    if (!spar_read_int(reader, "the number of rows", least, most, &rows) ||
        !spar_read_int(reader, "the number of columns", least, most, &columns) ||
        !spar_end_line(reader)) {
        return NULL;
    }
    return grid_read(reader, format, (int)rows, (int)columns, context);
}
