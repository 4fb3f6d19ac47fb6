/* What can be told of a format before any input is made. */
#pragma once

#include "check/format/rules.h"

/* Works out every expression twice, with all names at their lowest and at their highest. It refuses
 * a format that overflows or is too large there, and sets `largest_count`. */
bool format_check_extremes(input_format *format, parse_error *error);

/* Records a mistake at a place in the format, and returns false. */
bool format_fail(parse_error *error, text_place place, const char *message, ...) SPAR_PRINTF(3, 4);
