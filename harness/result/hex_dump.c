#include "result/hex_dump.h"

#include <string.h>

enum {
    ROW_BYTES = 16,
    DELETE = 0x7F,
};

bool is_binary(const spar_text *bytes) {
    for (size_t at = 0, width = 0; at < bytes->length; at += width) {
        uint32_t character = 0;
        width = utf8_decode(bytes->data + at, bytes->length - at, &character);
        bool is_control = character < ' ' ? !is_space((char)character) : character == DELETE;
        if (width == 0 || is_control) {
            return true;
        }
    }
    return false;
}

static void add_row(spar_text *text, size_t offset, const uint8_t *row, size_t width) {
    spar_printf(text, "    %06zx ", offset);
    for (size_t i = 0; i < ROW_BYTES; i++) {
        if (i < width) {
            spar_printf(text, " %02x", row[i]);
        } else {
            text_add(text, "   ");
        }
    }
    text_add(text, "  ");
    for (size_t i = 0; i < width; i++) {
        spar_printf(text, "%c", row[i] >= ' ' && row[i] < DELETE ? row[i] : '.');
    }
    text_add(text, "\n");
}

/* How many whole rows from `at` on repeat the one before it. */
static size_t repeats_at(const spar_text *bytes, size_t at) {
    size_t end = at;
    while (at > 0 && end + ROW_BYTES <= bytes->length &&
           memcmp(bytes->data + end, bytes->data + at - ROW_BYTES, ROW_BYTES) == 0) {
        end += ROW_BYTES;
    }
    return (end - at) / ROW_BYTES;
}

void text_add_hex_dump(spar_text *text, const spar_text *bytes, int most_lines) {
    size_t at = 0;
    for (int line = 0; line < most_lines && at < bytes->length; line++) {
        size_t repeats = repeats_at(bytes, at);
        size_t left = bytes->length - at;
        if (repeats > 1) {
            spar_printf(text, "    *       the same %zu times more\n", repeats);
            at += repeats * ROW_BYTES;
        } else {
            add_row(text, at, (const uint8_t *)bytes->data + at,
                    left < ROW_BYTES ? left : ROW_BYTES);
            at += ROW_BYTES;
        }
    }
    if (at < bytes->length) {
        spar_printf(text, "    ... and %zu bytes more\n", bytes->length - at);
    }
}
