/* Generated cases. Case i is a pure function of (seed, problem, i), which is what makes a run
 * replayable and its digest the same under any number of threads, shards or ranks. */
#pragma once

#include "runtime/subject/test_case.h"

/* The default mix: mostly small, with the smallest and largest sizes early and regularly. */
typedef struct case_mix {
    const subject *tested;
    uint64_t seed;
    spar_sizes sizes;
    const spar_family *family; /* if set, the only one */
    int size;                  /* if not negative, the only one */
} case_mix;

/* With `stretch`, some cases go past the contest's bounds. */
case_mix case_mix_for(const subject *tested, uint64_t seed, bool stretch);

/* How many different cases the mix has: UINT64_MAX unless there is one input of each size. */
uint64_t case_mix_length(const case_mix *mix);

case_recipe case_mix_recipe(const case_mix *mix, uint64_t index);
