/* Which texts are grids, decided from whole lines and words. It shares nothing with the reader,
 * which goes a character or a vector at a time. */
#include "problems/grid/grid_text.h"

#include <string.h>

enum {
    CTRL_Z = 0x1A,
    LONGEST_NUMBER = 24, /* in digits, leading zeros included */
};

/* The part of a text, or of a line, that is still to be looked at. */
typedef struct slice {
    const char *at, *end;
} slice;

static size_t length_of(slice text) {
    return (size_t)(text.end - text.at);
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || is_line_end(byte);
}

/* Takes what follows any blank space, up to a byte that `ends` it. Empty if nothing is left. */
static inline slice take(slice *text, bool (*ends)(char)) {
    while (text->at < text->end && is_blank(*text->at)) {
        text->at++;
    }
    const char *first = text->at;
    while (text->at < text->end && !ends(*text->at)) {
        text->at++;
    }
    return (slice){first, text->at};
}

/* A number from 1 to `most`, or else 0. */
static size_t take_side(slice *line, int most) {
    slice word = take(line, is_blank);
    int side = 0;
    for (const char *digit = word.at; digit < word.end; digit++) {
        side = 10 * side + (*digit - '0');
        if (*digit < '0' || *digit > '9' || side > most) {
            return 0;
        }
    }
    return length_of(word) <= LONGEST_NUMBER ? (size_t)side : 0;
}

/* How many cells there are, or SIZE_MAX if there is anything else but blank space. */
static size_t count_cells(slice text, const grid_format *format) {
    size_t cells = 0;
    size_t blanks = 0;
    char also_closed = (char)(format->also_closed ? format->also_closed : format->closed);
    for (const char *at = text.at; at < text.end; at++) {
        cells += (*at == format->open) | (*at == format->closed) | (*at == also_closed);
        blanks += is_blank(*at);
    }
    return cells + blanks == length_of(text) ? cells : SIZE_MAX;
}

static bool is_row_a_line(slice text, size_t rows, size_t columns, const grid_format *format) {
    for (size_t row = 0; row < rows; row++) {
        if (count_cells(take(&text, is_line_end), format) != columns) {
            return false;
        }
    }
    return count_cells(text, format) == 0;
}

/* On the header's line, the words are all single cells, all rows, or the whole grid. */
static bool is_all_on(slice line, size_t rows, size_t columns, const grid_format *format) {
    bool has_all = count_cells(line, format) == rows * columns;
    size_t first = length_of(take(&line, is_blank));
    for (size_t next; (next = length_of(take(&line, is_blank))) > 0;) {
        if (next != first) {
            return false;
        }
    }
    return has_all && (first == 1 || first == columns || first == rows * columns);
}

/* `cells` has at least one. */
static bool has_open_ends(slice cells, const grid_format *format) {
    while (is_blank(cells.end[-1])) {
        cells.end--;
    }
    return cells.end[-1] == format->open && *take(&cells, is_blank).at == format->open;
}

static bool is_plain_ascii(const char *bytes, size_t length) {
    uint8_t all_bits = 0;
    for (size_t i = 0; i < length; i++) {
        all_bits |= (uint8_t)bytes[i];
    }
    return all_bits < 0x80 && !memchr(bytes, CTRL_Z, length);
}

spar_opinion grid_is_valid(const char *bytes, size_t length, const grid_format *format, int most) {
    if (!is_plain_ascii(bytes, length)) {
        return SPAR_CANNOT_TELL;
    }
    slice text = {bytes, bytes + length};
    slice header = take(&text, is_line_end);
    size_t rows = take_side(&header, most);
    size_t columns = take_side(&header, most);
    if (rows == 0 || columns == 0) {
        return SPAR_NO;
    }
    bool has_shape = count_cells(header, format) == 0 ? is_row_a_line(text, rows, columns, format)
                                                      : is_all_on(header, rows, columns, format) &&
                                                            count_cells(text, format) == 0;
    slice cells = {header.at, text.end};
    return has_shape && (!format->open_corners || has_open_ends(cells, format)) ? SPAR_YES
                                                                                : SPAR_NO;
}
