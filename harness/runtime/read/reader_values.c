/* Numbers, words and whole files. */
#include "runtime/read/reader.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 24, /* in characters, which leaves room for a few leading zeros */
    LARGEST_WHOLE_FILE = 1 << 28,
};

static bool is_digit(uint32_t character) {
    return character >= '0' && character <= '9';
}

/* False if `word` is not a whole number that fits. */
static bool number_in(const char *word, bool strict, int64_t *value) {
    bool negative = word[0] == '-';
    const char *digit = word + negative;
    if (!digit[0] || (strict && digit[0] == '0' && (digit[1] || negative))) {
        return false;
    }
    /* Summed below zero, where there is room for INT64_MIN. */
    int64_t sum = 0;
    for (; *digit; digit++) {
        if (!is_digit((uint8_t)*digit) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_sub_overflow(sum, *digit - '0', &sum)) {
            return false;
        }
    }
    return !__builtin_mul_overflow(sum, negative ? 1 : -1, value);
}

bool spar_read_int(spar_reader *reader, const char *what, int64_t min, int64_t max,
                   int64_t *value) {
    if (!reader_seek_value(reader, what)) {
        return false;
    }
    char word[LONGEST_NUMBER + 1];
    size_t length = 0;
    uint32_t next = reader_peek(reader);
    for (; next > ' ' && next < 0x7F && length < LONGEST_NUMBER; next = reader_peek(reader)) {
        word[length++] = (char)next;
        reader_advance(reader);
    }
    word[length] = '\0';
    bool cut_short = length == LONGEST_NUMBER && !ends_value(next);
    bool is_good = number_in(word, spar_strict(reader), value) && *value >= min && *value <= max;
    if (length == 0 || (is_good && !cut_short && !ends_value(next))) {
        return reader_expected(reader, "%s", what);
    }
    bool padded = spar_strict(reader) && word[0] == '0' && length > 1;
    return (is_good && !cut_short) ||
           reader_fail_at(reader, reader->last_value,
                          "expected %s (%" PRId64 " to %" PRId64 "%s), found '%s%s'", what, min,
                          max, padded ? ", no leading zero" : "", word, cut_short ? "..." : "");
}

static bool is_word_character(uint32_t character) {
    return character > ' ' && character != 0x7F && character < END_OF_INPUT &&
           !ends_value(character) && !is_zero_width(character);
}

static size_t visible_ascii_ahead(const stream *bytes) {
    const char *at = bytes->at;
    while (at<bytes->end && * at> ' ' && *at < 0x7F) {
        at++;
    }
    return (size_t)(at - bytes->at);
}

/* The word grows as it is read, so a generous `max_length` costs nothing. */
const char *spar_read_word(spar_reader *reader, const char *what, size_t max_length) {
    if (!reader_seek_value(reader, what)) {
        return NULL;
    }
    spar_text word = {0};
    while (word.length <= max_length && is_word_character(reader_peek(reader))) {
        const char *first = reader->bytes.at;
        reader_advance(reader);
        reader_skip_ascii(reader, visible_ascii_ahead(&reader->bytes));
        spar_write(&word, first, (size_t)(reader->bytes.at - first));
    }
    char *kept = NULL;
    if (word.length > max_length) {
        spar_reject(reader, "expected %s of at most %zu bytes, found more", what, max_length);
    } else if (word.length == 0 || !ends_value(reader_peek(reader))) {
        reader_expected(reader, "%s", what);
    } else {
        kept = memcpy(spar_alloc(reader->context, word.length + 1), word.data, word.length + 1);
    }
    text_free(&word);
    return kept;
}

const char *spar_read_all(spar_reader *reader, size_t *length) {
    stream *bytes = &reader->bytes;
    char *whole = spar_resize(reader->context, NULL, 1);
    size_t used = 0;
    for (size_t width, room = 1; (width = stream_fill(bytes, 1)) > 0; bytes->at += width) {
        if (used + width > LARGEST_WHOLE_FILE) {
            return spar_reject(reader, "expected at most 256M of input, found more");
        }
        if (used + width >= room) { /* exact for text in memory, so a sanitizer sees any overrun */
            room = used + width + 1 + used / 2;
            whole = spar_resize(reader->context, whole, room);
        }
        memcpy(whole + used, bytes->at, width);
        used += width;
    }
    whole[used] = '\0';
    reader->whole = whole;
    *length = reader->whole_length = used;
    return whole;
}

const void *spar_read_bytes(spar_reader *reader, size_t *length) {
    const char *whole = spar_read_all(reader, length);
    return whole ? memcpy(spar_alloc(reader->context, *length), whole, *length) : NULL;
}
