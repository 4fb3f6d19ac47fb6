/* What two profiles say of a change. */
#pragma once

#include "bench/profile/profile.h"

/* {"functions": [{"name", "old", "new"}], "old_instructions", "new_instructions", "explanation",
 * "flame"}. The functions are the project's own, each with all that it calls. The first is the
 * innermost that accounts for most of the change, which is a fall if `is_gain`. */
json_t *cause_from_profiles(const profile *before, const profile *after, bool is_gain);

/* The same object with only an "explanation", for a benchmark that could not be counted. */
json_t *cause_unknown(const char *reason);

/* Benchmarks with one commit and one function have one cause. `firsts` is an object that starts
 * empty. The first with each cause gains "shared_with", and the others "same_cause_as". */
void cause_share(json_t *firsts, json_t *cause, const char *benchmark);
