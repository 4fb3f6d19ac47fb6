#include "runtime/subject/damage.h"

#include "base/draws.h"
#include "base/heap.h"

#include <string.h>

enum {
    NEAR = 3,         /* bytes from an edge, which is where off-by-one faults show */
    HEADER_BYTES = 8, /* about the length of a first line */
    VECTOR_BYTES = 32,
};

/* What each byte of a printed text becomes in another layout. The first line is often a header, so
 * it has rules of its own. */
typedef struct layout {
    const char *header_end, *line_end;
    const char *after_byte; /* past the first line */
} layout;

static const layout layouts[] = {
    {"\r\n", "\r\n", ""}, {"\r", "\r", ""}, {" \n\n", "\t\n ", ""}, {"\n", "\n", " "},
    {" ", " ", ""},       {" ", "", ""},    {" ", "", " "},
};

static size_t draw_below(draw_source *draws, size_t count) {
    return (size_t)draws_next(draws, count - 1);
}

static void lay_out(spar_text *text, const layout *chosen) {
    spar_text changed = {0};
    bool is_header = true;
    for (size_t i = 0; i < text->length; i++) {
        if (text->data[i] == '\n') {
            text_add(&changed, is_header ? chosen->header_end : chosen->line_end);
            is_header = false;
        } else {
            spar_write(&changed, &text->data[i], 1);
            text_add(&changed, is_header ? "" : chosen->after_byte);
        }
    }
    text_free(text);
    *text = changed;
}

/* Replaces `count` bytes from `at` on. The new ones may be part of the text. */
static void splice(spar_text *text, size_t at, size_t count, const char *bytes, size_t length) {
    spar_text changed = {0};
    spar_write(&changed, text->data, at);
    spar_write(&changed, bytes, length);
    spar_write(&changed, text->data + at + count, text->length - at - count);
    text_free(text);
    *text = changed;
}

static size_t line_start(const spar_text *text, size_t at) {
    const char *newline = memrchr(text->data, '\n', at);
    return newline ? (size_t)(newline - text->data) + 1 : 0;
}

/* The place after the line's newline. */
static size_t line_end(const spar_text *text, size_t at) {
    const char *newline = memchr(text->data + at, '\n', text->length - at);
    return newline ? (size_t)(newline - text->data) + 1 : text->length;
}

/* A byte anywhere, or one near an edge: of the text, of a line, or of a vector within a line. */
static size_t draw_place(const spar_text *text, draw_source *draws) {
    size_t anywhere = draw_below(draws, text->length);
    size_t start = line_start(text, anywhere);
    size_t near = draw_below(draws, NEAR);
    const size_t places[] = {
        anywhere,
        anywhere,
        draw_below(draws, HEADER_BYTES),
        line_end(text, 0) + near,
        start + near,
        anywhere - (anywhere - start) % VECTOR_BYTES + near - 1,
        line_end(text, anywhere) - 1 - near,
        text->length - 1 - near,
    };
    size_t place = places[draw_below(draws, COUNT_OF(places))];
    return place < text->length ? place : anywhere; /* one below zero has wrapped around */
}

/* One that a careless comparison might take for `old`, or one that means something elsewhere. */
static char draw_byte(const spar_text *text, char old, draw_source *draws) {
    static const char separators[] = {' ', '\t', '\n', '\r', '\0', '-', '\x1A'};
    switch (draw_below(draws, 4)) {
    case 0:
        return (char)(old ^ 1 << draw_below(draws, 8));
    case 1:
        return separators[draw_below(draws, sizeof separators)];
    case 2:
        return text->data[draw_below(draws, text->length)];
    default:
        return (char)draw_below(draws, UINT8_MAX + 1);
    }
}

typedef void mistake(spar_text *text, size_t at, draw_source *draws);

static void change_byte(spar_text *text, size_t at, draw_source *draws) {
    text->data[at] = draw_byte(text, text->data[at], draws);
}

static void add_byte(spar_text *text, size_t at, draw_source *draws) {
    char added = draw_byte(text, text->data[at], draws);
    splice(text, at + draw_below(draws, 2), 0, &added, 1);
}

static void drop_or_repeat(spar_text *text, size_t first, size_t end, draw_source *draws) {
    if (draw_below(draws, 2)) {
        splice(text, first, end - first, "", 0);
    } else {
        splice(text, first, 0, text->data + first, end - first);
    }
}

static void drop_or_repeat_byte(spar_text *text, size_t at, draw_source *draws) {
    drop_or_repeat(text, at, at + 1, draws);
}

static void drop_or_repeat_line(spar_text *text, size_t at, draw_source *draws) {
    drop_or_repeat(text, line_start(text, at), line_end(text, at), draws);
}

/* At a line's end, this makes one line short and the next long. */
static void swap_bytes(spar_text *text, size_t at, draw_source *draws) {
    (void)draws;
    if (at + 1 < text->length) {
        char first = text->data[at];
        text->data[at] = text->data[at + 1];
        text->data[at + 1] = first;
    }
}

static void cut_short(spar_text *text, size_t at, draw_source *draws) {
    (void)draws;
    text_truncate(text, at);
}

void text_damage(spar_text *text, uint64_t seed) {
    static mistake *const mistakes[] = {
        change_byte,         change_byte,         change_byte, add_byte,
        drop_or_repeat_byte, drop_or_repeat_line, swap_bytes,  cut_short};
    draw_source draws = draws_from_seed(seed_for(seed, 0)); /* not the generator's own draws */
    size_t count = draw_below(&draws, 8) == 0 ? 2 : 1;
    if (draw_below(&draws, 3) == 0) {
        lay_out(text, &layouts[draw_below(&draws, COUNT_OF(layouts))]);
        count = draw_below(&draws, 3) == 0 ? 0 : count;
    }
    for (; count > 0 && text->length > 0; count--) {
        size_t at = draw_place(text, &draws);
        mistakes[draw_below(&draws, COUNT_OF(mistakes))](text, at, &draws);
    }
}
