#include "problems/grid/grid_text.h"

#include "base/text.h"

#include <string.h>

/* Eight characters from the low eight bits. The first multiplication copies the bits into every
 * byte, the mask keeps bit i in byte i, and adding 0x7F carries that to the byte's top. */
static uint64_t eight_cells(uint64_t bits, const grid_format *format) {
    const uint64_t each_byte = 0x0101010101010101;
    uint64_t spread = (bits & 0xFF) * each_byte & 0x8040201008040201;
    uint64_t is_open = (spread + 0x7F * each_byte) >> 7 & each_byte;
    return each_byte * (uint8_t)format->closed ^ is_open * (uint8_t)(format->open ^ format->closed);
}

/* May write up to seven bytes past the row. */
static void print_dense_row(const uint64_t *words, size_t columns, const grid_format *format,
                            char *line) {
    for (size_t column = 0; column < columns; column += 8) {
        uint64_t cells = eight_cells(words[column / 64] >> (column % 64), format);
        memcpy(line + column, &cells, sizeof cells);
    }
}

static void print_spaced_row(const uint64_t *words, size_t columns, const grid_format *format,
                             char *line) {
    for (size_t column = 0; column < columns; column++) {
        *line++ = (char)(words[column / 64] >> (column % 64) & 1 ? format->open : format->closed);
        *line++ = ' ';
    }
}

void grid_print(const bit_grid *grid, const grid_format *format, spar_text *text) {
    size_t columns = (size_t)grid->columns;
    size_t width = format->spaced ? 2 * columns : columns + 1;
    char *line = text_extend(text, (size_t)grid->rows * width + sizeof(uint64_t));
    for (int row = 0; row < grid->rows; row++, line += width) {
        (format->spaced ? print_spaced_row : print_dense_row)(grid_row(grid, row), columns, format,
                                                              line);
        line[width - 1] = '\n';
    }
    text_truncate(text, text->length - sizeof(uint64_t));
}

void grid_print_with_header(const bit_grid *grid, const grid_format *format, spar_text *text) {
    spar_write_int(text, grid->rows, ' ');
    spar_write_int(text, grid->columns, '\n');
    grid_print(grid, format, text);
}
