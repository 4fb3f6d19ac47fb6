#include "fuzz/target/byte_mutations.h"

#include "base/draws.h"
#include "base/files.h"
#include "base/quoted.h"

#include <string.h>

enum {
    LONGEST_PIECE = 32,
    LARGEST_STEP = 16, /* by which a byte goes up or down, as a count that is a little off does */
};

typedef enum mutation {
    FLIP_BIT,
    SET_BYTE,
    STEP_BYTE,
    CUT_PIECE,
    FIRST_THAT_GROWS,
    INSERT_BYTE = FIRST_THAT_GROWS,
    INSERT_PIECE,
    INSERT_TOKEN,
    WRITE_TOKEN,
    MUTATIONS
} mutation;

typedef struct buffer {
    uint8_t *bytes;
    size_t length, room;
} buffer;

static draw_source draws;
static spar_text *tokens;
static size_t token_count;

/* name="a\"b\x00" */
static void add_token(const char *line) {
    const char *open = strchr(line, '"');
    const char *close = strrchr(line, '"');
    if (open && close - open >= 2) {
        tokens = heap_grow(tokens, token_count, sizeof *tokens);
        tokens[token_count] = (spar_text){0};
        text_add_unquoted(&tokens[token_count++], open + 1, (size_t)(close - open) - 1);
    }
}

void mutations_load_tokens(const char *path) {
    spar_text text = {0};
    file_read(path, &text, &(failure){0});
    for (char *rest = text.data, *line; (line = strsep(&rest, "\n"));) {
        add_token(line);
    }
    text_free(&text);
}

void mutations_seed(uint64_t seed) {
    draws = draws_from_seed(seed);
}

static size_t below(size_t bound) {
    return bound > 0 ? draws_next(&draws, bound - 1) : 0;
}

/* Puts as much of the piece as fits in place of `replaced` bytes. It must not lie in the buffer. */
static void splice(buffer *into, size_t at, size_t replaced, const void *piece, size_t length) {
    replaced = replaced < into->length - at ? replaced : into->length - at;
    size_t spare = into->room - into->length + replaced;
    length = length < spare ? length : spare;
    memmove(into->bytes + at + length, into->bytes + at + replaced, into->length - at - replaced);
    memcpy(into->bytes + at, piece, length);
    into->length += length - replaced;
}

static void grow(buffer *input, mutation kind) {
    size_t at = below(input->length + 1);
    uint8_t piece[LONGEST_PIECE] = {(uint8_t)below(UINT8_MAX + 1)};
    if (kind >= INSERT_TOKEN && token_count > 0) {
        const spar_text *token = &tokens[below(token_count)];
        splice(input, at, kind == WRITE_TOKEN ? token->length : 0, token->data, token->length);
    } else if (kind == INSERT_PIECE && input->length > 0) {
        size_t from = below(input->length);
        size_t left = input->length - from;
        size_t length = 1 + below(left < LONGEST_PIECE ? left : LONGEST_PIECE);
        splice(input, at, 0, memcpy(piece, input->bytes + from, length), length);
    } else {
        splice(input, at, 0, piece, 1);
    }
}

size_t mutate_bytes(uint8_t *bytes, size_t length, size_t room) {
    buffer input = {bytes, length < room ? length : room, room};
    mutation kind = input.length > 0 ? (mutation)below(MUTATIONS) : INSERT_BYTE;
    size_t at = below(input.length);
    if (kind == FLIP_BIT) {
        bytes[at] ^= (uint8_t)(1 << below(8));
    } else if (kind == SET_BYTE) {
        bytes[at] = (uint8_t)below(UINT8_MAX + 1);
    } else if (kind == STEP_BYTE) {
        bytes[at] += (uint8_t)(below(2 * LARGEST_STEP + 1) - LARGEST_STEP);
    } else if (kind == CUT_PIECE && input.length > 1) {
        splice(&input, at, 1 + below(input.length / 2), "", 0);
    } else if (room > 0) {
        grow(&input, kind);
    }
    return input.length;
}
