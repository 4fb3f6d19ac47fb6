/* Bytes that are no text, for a person to read. */
#pragma once

#include "base/text.h"

/* Whether they hold anything but UTF-8 without control characters, other than white space. */
bool is_binary(const spar_text *bytes);

/* Appends indented rows of an offset, sixteen bytes and their characters. A run of equal rows is
 * folded into one line, and so is all that comes after `most_lines`. */
void text_add_hex_dump(spar_text *text, const spar_text *bytes, int most_lines);
