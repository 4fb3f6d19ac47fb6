/* Input formats: a problem's constraints in a few lines, from which come a generator, a validator
 * and a shrinker. docs/reference/input-formats.md describes the language. */
#pragma once

#include "check/format/rules.h"
#include "runtime/subject/subject.h"

/* Refuses a text with a mistake, and a format that is too large or that no input meets. Free the
 * format in either case. */
bool format_parse(input_format *format, const char *bytes, size_t length, parse_error *error);

/* The same for what follows --input-format: a file's name, or the text itself. */
bool format_load(input_format *format, const char *given, failure *error);

/* It borrows the format, and has no answers. */
subject format_subject(const input_format *format);

void format_free(input_format *format);
