/* Instructions by function, and which function calls which. */
#pragma once

#include "base/json/json.h"

typedef struct profile_call {
    size_t callee;       /* its place in the profile */
    double instructions; /* with all that the callee calls in turn */
} profile_call;

/* A function that is entered while it is running already is a second one, whose name ends in '2.
 * So the first is counted once, however it recurses. */
typedef struct profile_function {
    char *name;
    bool is_own;  /* the project's, and not a library's */
    double alone; /* without what it calls */
    profile_call *calls;
    size_t call_count;
} profile_function;

/* Start from {0}. */
typedef struct profile {
    profile_function *functions;
    size_t count;
    json_t *places; /* by name */
    double total;
} profile;

/* The function's place; it is added if it is not there. */
size_t profile_enter(profile *counts, const char *name, bool is_own);

/* NULL if it did not run. */
const profile_function *profile_find(const profile *counts, const char *name);

void profile_add_cost(profile *counts, size_t function, double instructions);
void profile_add_call(profile *counts, size_t caller, size_t callee, double instructions);

/* Its instructions with those of all that it calls; 0 for NULL. */
double profile_inclusive(const profile_function *function);

void profile_divide(profile *counts, double divisor);
void profile_free(profile *counts);
