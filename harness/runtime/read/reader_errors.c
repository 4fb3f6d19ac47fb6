/* Saying where an input went wrong and what was there. */
#include "runtime/read/reader.h"

#include "base/heap.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    LONGEST_QUOTE = 24
};

static void record(spar_reader *reader, text_place place, const char *format, va_list arguments)
    SPAR_PRINTF(3, 0);

/* The first error stands, so a parser may add one of its own without hiding the cause. */
static void record(spar_reader *reader, text_place place, const char *format, va_list arguments) {
    parse_error *error = reader->error;
    if (error->line == 0) {
        error->line = place.line;
        error->column = place.column;
        vsnprintf(error->message, sizeof error->message, format, arguments);
    }
}

bool reader_fail_at(spar_reader *reader, text_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(reader, place, format, arguments);
    va_end(arguments);
    return false;
}

void *spar_reject(spar_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(reader, reader->last_value, format, arguments);
    va_end(arguments);
    return NULL;
}

void *spar_reject_at(spar_reader *reader, size_t offset, const char *format, ...) {
    text_place place = {1, 1};
    for (size_t i = 0; i < offset && i < reader->whole_length; i++) {
        const char *at = reader->whole + i;
        if (at[0] == '\n' || (at[0] == '\r' && at[1] != '\n')) {
            place = (text_place){place.line + 1, 1};
        } else {
            place.column += ((uint8_t)at[0] & 0xC0) != 0x80;
        }
    }
    va_list arguments;
    va_start(arguments, format);
    record(reader, place, format, arguments);
    va_end(arguments);
    return NULL;
}

static const char *name_of(uint32_t character, bool strict) {
    static const struct {
        uint32_t character;
        const char *name;
    } names[] = {{END_OF_INPUT, "the end of the input"},
                 {ENDLESS_BLANKS, "over 16 million blank characters"},
                 {'\0', "a NUL byte (is this a binary file, or UTF-16 without a byte order mark?)"},
                 {'\n', "the end of the line"},
                 {'\r', "a carriage return (CRLF line ends?)"},
                 {' ', "a space"},
                 {'\t', "a tab"},
                 {0x1A, "Ctrl-Z"},
                 {0xA0, "a no-break space"},
                 {0x200B, "a zero-width space"},
                 {0xFEFF, "a byte order mark"}};
    character = character == '\r' && !strict ? '\n' : character;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].character == character) {
            return names[i].name;
        }
    }
    return NULL;
}

static bool is_visible_ascii(uint32_t character) {
    return character > ' ' && character < 0x7F;
}

static void quote_word(spar_reader *reader, spar_text *text) {
    text_add(text, "'");
    for (int i = 0; i < LONGEST_QUOTE && is_visible_ascii(reader_peek(reader)); i++) {
        spar_write(text, reader->bytes.at, 1);
        reader_advance(reader);
    }
    text_add(text, is_visible_ascii(reader_peek(reader)) ? "...'" : "'");
}

static void describe(spar_reader *reader, uint32_t character, spar_text *text) {
    const char *name = name_of(character, spar_strict(reader));
    if (name) {
        text_add(text, name);
    } else if (is_visible_ascii(character)) {
        quote_word(reader, text);
    } else if (character >= STRAY_BYTE || character < 0x80) {
        spar_printf(text, "the byte 0x%02X (is this a binary file?)",
                    character < 0x80 ? character : character - STRAY_BYTE);
    } else {
        text_add(text, "'");
        text_add_printable(text, reader->bytes.at, reader->peeked_size);
        spar_printf(text, "' (U+%04X)", character);
    }
}

bool reader_expected(spar_reader *reader, const char *format, ...) {
    char expected[sizeof reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expected, sizeof expected, format, arguments);
    va_end(arguments);

    uint32_t character = reader_peek(reader);
    text_place place = reader->place;
    spar_text found = {0};
    describe(reader, character, &found);
    reader_fail_at(reader, place, "expected %s, found %s", expected, text_string(&found));
    text_free(&found);
    return false;
}
