/* Characters, blank space and lines. */
#include "runtime/read/reader.h"

enum {
    CTRL_Z = 0x1A
};

bool is_zero_width(uint32_t character) {
    return (character >= 0x200B && character <= 0x200F) || character == 0x2060 ||
           character == 0xFEFF;
}

/* The stray 0xA0 is the no-break space of a file saved as Windows-1252. */
static bool is_space_in_line(uint32_t character) {
    if (character < 0x80) {
        return character == ' ' || character == '\t';
    }
    return character == 0xA0 || character == STRAY_BYTE + 0xA0 ||
           (character >= 0x2000 && character <= 0x200A) || character == 0x202F ||
           character == 0x3000;
}

static bool is_newline(uint32_t character) {
    return character == '\n' || character == '\r';
}

bool ends_line(uint32_t character) {
    return is_newline(character) || character == END_OF_INPUT || character == CTRL_Z;
}

bool ends_value(uint32_t character) {
    return ends_line(character) || is_space_in_line(character);
}

bool spar_strict(const spar_reader *reader) {
    return reader->mode == READ_STRICT;
}

static uint32_t decode_next(spar_reader *reader) {
    stream *bytes = &reader->bytes;
    if (stream_fill(bytes, 1) == 0) {
        return END_OF_INPUT;
    }
    uint32_t character = (uint8_t)*bytes->at;
    reader->peeked_size = 1;
    if (character < 0x80) {
        return character;
    }
    size_t width = stream_fill(bytes, 4);
    size_t size = utf8_decode(bytes->at, width, &character);
    reader->peeked_size = size ? size : 1;
    return size ? character : (uint32_t)STRAY_BYTE + (uint8_t)*bytes->at;
}

static void skip_blank(spar_reader *reader) {
    reader->bytes.at += reader->peeked_size;
    reader->place.column++;
    reader->blank_run++;
}

uint32_t reader_peek_slowly(spar_reader *reader) {
    while (reader->blank_run <= LONGEST_BLANK_RUN) {
        uint32_t character = decode_next(reader);
        if (character < 0x80 || spar_strict(reader) || !is_zero_width(character)) {
            return character;
        }
        skip_blank(reader);
        reader->place.column--; /* editors give it no column either */
    }
    return ENDLESS_BLANKS;
}

bool reader_skip_spaces(spar_reader *reader) {
    bool skipped = false;
    for (; !spar_strict(reader) && is_space_in_line(reader_peek(reader)); skipped = true) {
        skip_blank(reader);
    }
    return skipped;
}

static void skip_newline(spar_reader *reader) {
    bool is_return = *reader->bytes.at == '\r';
    skip_blank(reader);
    if (is_return && stream_fill(&reader->bytes, 1) > 0 && *reader->bytes.at == '\n') {
        reader->bytes.at++;
    }
    reader->place = (text_place){reader->place.line + 1, 1};
}

static void skip_blank_lines(spar_reader *reader) {
    for (uint32_t next; is_space_in_line(next = reader_peek(reader)) || is_newline(next);) {
        (is_newline(next) ? skip_newline : skip_blank)(reader);
    }
}

/* Put off until the first read, because spar_read_all wants the bytes untouched. */
static void begin(spar_reader *reader) {
    if (!reader->begun) {
        reader->begun = true;
        stream_detect_utf16(&reader->bytes);
        if (!spar_strict(reader)) {
            skip_blank_lines(reader);
        }
    }
}

bool reader_seek_value(spar_reader *reader, const char *what) {
    begin(reader);
    reader_skip_spaces(reader);
    if (spar_strict(reader) && reader->place.column > 1) {
        if (reader_peek(reader) != ' ') {
            return reader_expected(reader, "a space and then %s", what);
        }
        reader_advance(reader);
    }
    reader->last_value = reader->place;
    return true;
}

/* The usual case: a newline and then something visible. */
static bool end_clean_line(spar_reader *reader) {
    stream *bytes = &reader->bytes;
    if (reader->layout == LAYOUT_ONE_LINE || reader->mode == READ_TOLERANT_SLOWLY ||
        bytes->end - bytes->at < 2 || bytes->at[0] != '\n' || (signed char)bytes->at[1] <= ' ') {
        return false;
    }
    bytes->at++;
    reader->blank_run++;
    reader->place = (text_place){reader->place.line + 1, 1};
    reader->layout = LAYOUT_LINES;
    return true;
}

bool spar_end_line(spar_reader *reader) {
    begin(reader);
    if (end_clean_line(reader)) {
        return true;
    }
    reader_skip_spaces(reader);
    uint32_t next = reader_peek(reader);
    if (spar_strict(reader)) {
        if (next != '\n') {
            return reader_expected(reader, "a newline");
        }
        skip_newline(reader);
        return true;
    }
    if (reader->layout == LAYOUT_UNKNOWN) {
        reader->layout = ends_line(next) ? LAYOUT_LINES : LAYOUT_ONE_LINE;
    }
    if (reader->layout == LAYOUT_ONE_LINE) {
        return true;
    }
    if (!ends_line(next)) {
        return reader_expected(reader, "the end of the line");
    }
    skip_blank_lines(reader);
    return true;
}

bool reader_finish(spar_reader *reader) {
    begin(reader);
    while (!spar_strict(reader)) {
        skip_blank_lines(reader);
        if (reader_peek(reader) != CTRL_Z) {
            break;
        }
        skip_blank(reader);
    }
    return reader_peek(reader) == END_OF_INPUT || reader_expected(reader, "the end of the input");
}
