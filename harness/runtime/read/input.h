/* From text to a problem's input and back. */
#pragma once

#include "base/context.h"
#include "base/failure.h"
#include "base/text.h"
#include "runtime/read/read_mode.h"

/* These return NULL and fill `error` if the input is refused. The result lives in `context`. */
const void *input_parse(const spar_problem *problem, const char *bytes, size_t length,
                        read_mode mode, spar_context *context, parse_error *error);

/* Tolerantly, and as a stream that brings `piece` bytes at a time. */
const void *input_parse_pieces(const spar_problem *problem, const char *bytes, size_t length,
                               size_t piece, spar_context *context, parse_error *error);

/* Reads only as far as it must, in constant memory. A `path` of NULL or "-" is standard input. */
const void *input_load(const spar_problem *problem, const char *path, read_mode mode,
                       spar_context *context, parse_error *error);

/* "path:line:column: message", as STATUS_USAGE. */
void failure_set_parse(failure *error, const char *path, const parse_error *cause);

/* Replaces `text` with the input in the contest's exact layout. */
void input_print(const spar_problem *problem, const void *input, spar_text *text);
