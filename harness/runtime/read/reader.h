/* The characters behind spar_reader, for readers of larger things such as grids. */
#pragma once

#include "base/context.h"
#include "base/text.h"
#include "runtime/read/read_mode.h"
#include "runtime/read/stream.h"

/* What reader_peek gives in place of a character. */
enum {
    END_OF_INPUT = 0x110000,
    ENDLESS_BLANKS,
    STRAY_BYTE, /* plus the byte, where it is not UTF-8 */
};

enum {
    LONGEST_BLANK_RUN = 1 << 24 /* so that a stream of nothing but newlines comes to an end */
};

typedef struct text_place {
    uint64_t line, column;
} text_place;

/* The first line's end tells which of the two an input is, and it must stay that way: so a short
 * line never borrows from the next. */
typedef enum line_layout {
    LAYOUT_UNKNOWN,
    LAYOUT_LINES,
    LAYOUT_ONE_LINE,
} line_layout;

struct spar_reader {
    stream bytes;
    read_mode mode;
    line_layout layout;
    bool begun;
    text_place place, last_value;
    size_t peeked_size;
    uint64_t blank_run; /* characters skipped since the last value */
    const char *whole;  /* from spar_read_all */
    size_t whole_length;
    spar_context *context;
    parse_error *error;
};

uint32_t reader_peek_slowly(spar_reader *reader);

/* The next character. A tolerant reader does not see zero-width ones. */
static inline uint32_t reader_peek(spar_reader *reader) {
    const stream *bytes = &reader->bytes;
    if (bytes->at == bytes->end || (uint8_t)*bytes->at >= 0x80 ||
        reader->blank_run > LONGEST_BLANK_RUN) {
        return reader_peek_slowly(reader);
    }
    reader->peeked_size = 1;
    return (uint8_t)*bytes->at;
}

/* Steps over the character just peeked at, which is part of a value and no line end. */
static inline void reader_advance(spar_reader *reader) {
    reader->bytes.at += reader->peeked_size;
    reader->place.column++;
    reader->blank_run = 0;
}

/* Steps over `count` ASCII characters that are in the window and on this line. */
static inline void reader_skip_ascii(spar_reader *reader, size_t count) {
    reader->bytes.at += count;
    reader->place.column += count;
    reader->blank_run = 0;
}

/* Steps over any spaces on this line, if tolerant; says whether there were any. */
bool reader_skip_spaces(spar_reader *reader);

/* Moves to where a value should be: past any spaces, or if strict past the one between values. */
bool reader_seek_value(spar_reader *reader, const char *what);

bool is_zero_width(uint32_t character);
bool ends_line(uint32_t character);
bool ends_value(uint32_t character);

/* Insists that nothing but blank space is left. */
bool reader_finish(spar_reader *reader);

/* Both record "expected ..., found ..." and return false. The first describes what is next. */
bool reader_expected(spar_reader *reader, const char *format, ...) SPAR_PRINTF(2, 3);
bool reader_fail_at(spar_reader *reader, text_place place, const char *format, ...)
    SPAR_PRINTF(3, 4);
