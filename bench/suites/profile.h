/* Instructions by function, and what two such counts say of a regression. */
#pragma once

#include "base/json/json.h"

/* Start from {0}. A function's count leaves out the functions that it calls. */
typedef struct profile {
    json_t *functions; /* from a name to a real */
    double total;
} profile;

void profile_add(profile *counts, const char *function, double instructions);
void profile_add_all(profile *counts, const profile *more);
void profile_divide(profile *counts, double divisor);
void profile_free(profile *counts);

/* {"functions": [{"name", "old", "new"}], "old_instructions", "new_instructions", "explanation"}.
 * The functions are those that grew, the most first. */
json_t *profile_explain(const profile *before, const profile *after);

/* The same object with only an "explanation", for a benchmark that could not be counted. */
json_t *profile_explain_absence(const char *reason);
