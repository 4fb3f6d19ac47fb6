/* Extended regular expressions that choose benchmarks by name. */
#pragma once

#include "base/failure.h"

enum {
    MOST_NAMES_IN_PATTERN = 500
};

/* Fails if it is malformed, or so large that compiling it would take the machine's memory. */
bool pattern_check(const char *pattern, failure *error);

/* False also for a pattern that is malformed; a pattern of NULL matches everything. */
bool pattern_matches(const char *pattern, const char *name);

/* One that matches these names and no others, in regcomp and in C++'s std::regex alike. The caller
 * frees it. */
char *pattern_for_names(const char *const *names, size_t count);
