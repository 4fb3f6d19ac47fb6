/* Two profiles as one tree of calls, from which the report draws a differential flame graph. */
#pragma once

#include "bench/profile/profile.h"

/* {"name", "old", "new", "calls": [...]}, whose root is the whole benchmark. Callgrind knows only
 * who calls whom, so a function with several callers is taken to do alike for each. */
json_t *flame_json(const profile *before, const profile *after);
