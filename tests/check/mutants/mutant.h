/* Wrong solutions, each the obvious algorithm with one mistake that people make. */
#pragma once

#include <spar/spar.h>

enum {
    WAY_ORDERS = 8
};

typedef struct mutant_set {
    const spar_problem *problem;
    const char *const *mistakes; /* their names; the first is "none", and NULL ends them */
    int variants;                /* such as the orders in which neighbours are tried... */
    int first_uniform;           /* ...which make no difference from this mistake on */
    int64_t (*solve)(const void *input, int mistake, int variant, spar_context *context);
} mutant_set;

extern const mutant_set wallbreak_mutants, deadend_mutants, waypoints_mutants;

/* For a list of mistakes that gives both an enum and its names. */
#define AS_CONSTANT(name) name,
#define AS_TEXT(name) #name,
