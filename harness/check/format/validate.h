/* Reading an input, and holding it to every rule of its format. */
#pragma once

#include "check/format/datum.h"

/* NULL if it is refused. The mode decides only about white space and leading zeros. */
const datum *format_read(const input_format *format, const char *bytes, size_t length,
                         read_mode mode, spar_context *context, parse_error *refusal);
