/* Extended regular expressions that choose benchmarks by name. */
#pragma once

#include "base/failure.h"

#include <regex.h>

/* On success the caller frees it with regfree. The error says what is wrong with the pattern. */
bool pattern_compile(regex_t *compiled, const char *pattern, failure *error);

/* False also for a pattern that is malformed; a pattern of NULL matches everything. */
bool pattern_matches(const char *pattern, const char *name);

/* One that matches these names and no others, in regcomp and in C++'s std::regex alike. The caller
 * frees it. */
char *pattern_for_names(const char *const *names, size_t count);
