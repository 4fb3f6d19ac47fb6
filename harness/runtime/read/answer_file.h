/* The answer in NAME.ans, read as forgivingly as an input is. */
#pragma once

#include "base/context.h"
#include "base/failure.h"

/* Its words, with one space between those of a line and one newline between lines.
 * It lives in `context`; NULL if the file cannot be read. */
const char *answer_file_load(const char *path, spar_context *context, failure *error);
