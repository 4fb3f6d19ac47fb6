/* What a program printed, without what a terminal or a CI service added to it. */
#pragma once

#include "base/heap.h"
#include "base/text.h"

/* Makes `text` the bytes as UTF-8 without NULs, and without time stamps if most lines start with
 * one. */
void log_decode(spar_text *text, const char *bytes, size_t length);

/* Its lines, without colours, line ends and the spaces before those. */
string_list log_lines(const char *text);
