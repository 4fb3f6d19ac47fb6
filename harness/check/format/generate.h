/* Making inputs from a format. Each family is one style of values, and `size` caps every count. */
#pragma once

#include "check/format/datum.h"

extern const spar_family format_families[];
extern const size_t format_family_count;

/* Earlier values may leave a later rule no choice, so this makes many attempts. If all of them
 * fail, it gives NULL, and `obstacle` names the place in the format that stopped the last. */
const datum *format_generate(const input_format *format, const spar_family *family, int size,
                             spar_context *context, parse_error *obstacle);
