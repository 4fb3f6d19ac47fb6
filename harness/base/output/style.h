/* Colour, where it is welcome. */
#pragma once

#include "base/failure.h"
#include "base/text.h"

#include <stdio.h>

typedef enum style {
    STYLE_PLAIN,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_WARNING,
    STYLE_STRONG,
    STYLE_FAINT,
} style;

bool is_terminal(FILE *stream);  /* and one that understands escape codes */
bool wants_colour(FILE *stream); /* a terminal, without NO_COLOR */

void text_add_styled(spar_text *text, style look, const char *string);

/* "spar: warning: ..." on standard error. */
void print_warning(const char *format, ...) SPAR_PRINTF(1, 2);

/* The same for a message that quotes another program, or a name from a user's file. */
void print_printable_warning(const char *format, ...) SPAR_PRINTF(1, 2);

void print_failure(const failure *error);
