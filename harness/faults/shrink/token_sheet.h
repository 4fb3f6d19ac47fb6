/* An input of unknown format, as lines of tokens that can be edited and written out again. */
#pragma once

#include "base/text.h"

typedef struct token {
    const char *bytes;
    size_t length;
    size_t line, column;
    bool is_integer;
    int64_t value;
} token;

typedef struct sheet_line {
    size_t first, count; /* of its tokens */
} sheet_line;

/* It points into the text that it was read from. */
typedef struct token_sheet {
    token *tokens;
    size_t token_count;
    sheet_line *lines;
    size_t line_count;
} token_sheet;

typedef struct range {
    size_t first, count;
} range;

/* A change to the integers among some tokens. */
typedef struct value_rule {
    enum {
        VALUES_KEPT,
        VALUES_SET,      /* all become `to` */
        VALUES_REPLACED, /* those equal to `from` become `to` */
        VALUES_CAPPED,   /* those above `to`, up to `from`, become `to` */
        VALUES_SHIFTED,  /* those above `to`, up to `from`, drop by `by`, but not below `to` */
        VALUES_RANKED,   /* those from 0 to `from` close up, keeping their order */
    } kind;
    range tokens;
    size_t columns; /* if not 0, only the first so many of each line */
    int64_t from, to, by;
} value_rule;

enum {
    MOST_COUNTERS = 4
};

/* {0} changes nothing. */
typedef struct sheet_edit {
    range cut_lines;
    range narrowed;                    /* the lines that lose... */
    range cut_columns, cut_characters; /* ...these tokens, or these characters of their last */
    size_t counters[MOST_COUNTERS];    /* the tokens that drop by `decrease` */
    size_t counter_count;
    int64_t decrease;
    value_rule values;
} sheet_edit;

token_sheet sheet_read(const char *bytes, size_t length);

/* Appends the edited input, with single spaces and a newline after each line. */
void sheet_write(const token_sheet *sheet, const sheet_edit *edit, spar_text *text);

void sheet_free(token_sheet *sheet);
