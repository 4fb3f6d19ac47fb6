/* The numbered edits that may make an input smaller, boldest first. */
#pragma once

#include "check/format/revise.h"

/* False once there are no more. */
bool format_move(const input_format *format, const datum *input, uint64_t move, edit *change);
