/* The words and expressions of a format's text. The first mistake stands: after it, the scanner
 * acts as if the text had ended, so a parser may go on and check once. */
#pragma once

#include "check/format/rules.h"

typedef struct scanner {
    input_format *format;
    const char *at, *end;
    const char *line_start;
    uint64_t line;
    name_set visible;
    int depth; /* of blocks and operations */
    parse_error *error;
} scanner;

text_place scan_place(const scanner *source);

/* Records a mistake. The second says what was found instead. */
void scan_fail(scanner *source, text_place place, const char *format, ...) SPAR_PRINTF(3, 4);
void scan_expected(scanner *source, const char *wanted);

static inline bool scan_failed(const scanner *source) {
    return source->error->line != 0;
}

/* The next character, or NUL at the end. */
static inline char scan_peek(const scanner *source) {
    return (char)(source->at < source->end ? *source->at : '\0');
}

/* Zeroed memory that lasts as long as the format. */
void *scan_allocate(scanner *source, size_t bytes);

/* Steps over spaces and a comment, but not the end of the line. */
void scan_spaces(scanner *source);

/* Each steps over its text if that is next. A keyword is a whole word that declares no name. */
bool scan_take(scanner *source, const char *text);
bool scan_keyword(scanner *source, const char *word);
void scan_require(scanner *source, const char *text);

/* NULL if there is none. */
const char *scan_name(scanner *source);
const char *scan_quoted(scanner *source);

/* The slot of the name that is in sight here, or NO_SLOT. */
int scan_find(const scanner *source, const char *name);

/* Never NULL, even after a mistake. Only scan_decimal takes a fraction, and then nothing else. */
const expression *scan_expression(scanner *source);
const expression *scan_decimal(scanner *source);
const expression *make_number(scanner *source, int64_t number);
const expression *make_operation(scanner *source, operation kind, const expression *left,
                                 const expression *right);

/* Fails if the text is nested too deeply for the stack. Lower `depth` to leave. */
void scan_descend(scanner *source);
