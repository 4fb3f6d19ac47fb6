/* Generated cases. Case i is a pure function of (seed, problem, i), which is what makes a run
 * replayable and its digest the same under any number of threads, shards or ranks. */
#pragma once

#include "base/context.h"

/* Everything that decides one generated input. */
typedef struct case_recipe {
    const spar_family *family;
    int size;
    bool exact; /* every dimension is `size` */
    uint64_t seed;
} case_recipe;

/* The default mix: mostly small, with the smallest and largest sizes early and regularly. */
typedef struct case_mix {
    const spar_problem *problem;
    uint64_t seed;
    spar_sizes sizes;
    size_t families;
    const spar_family *family; /* if set, the only one */
    int size;                  /* if not negative, the only one */
} case_mix;

/* With `stretch`, some cases go past the judge's bounds. */
case_mix case_mix_for(const spar_problem *problem, uint64_t seed, bool stretch);

/* How many different cases the mix has: UINT64_MAX unless there is one input of each size. */
uint64_t case_mix_length(const case_mix *mix);

case_recipe case_mix_recipe(const case_mix *mix, uint64_t index);

const void *case_generate(const case_recipe *recipe, spar_context *context);

/* The same with other choices than the recipe's seed would make. */
const void *case_generate_from(const case_recipe *recipe, draw_source draws, spar_context *context);
