/* What two profiles say of a change. */
#pragma once

#include "bench/profile/profile.h"

/* {"functions": [{"name", "old", "new"}], "old_instructions", "new_instructions", "explanation",
 * "flame"}. The functions are the project's own, each with all that it calls. The first is the
 * innermost that accounts for most of the change, which is a fall if `is_gain`. */
json_t *cause_from_profiles(const profile *before, const profile *after, bool is_gain);

/* The same object with only an "explanation", for a benchmark that could not be counted. */
json_t *cause_unknown(const char *reason);

/* The name of the first of a cause's functions; or NULL. */
const char *cause_function(const json_t *cause);
