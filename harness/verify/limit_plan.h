/* The cases of --limits: a finite list that rises to the largest size. Case i is a pure function
 * of the seed, the subject and i. */
#pragma once

#include "faults/mix.h"

uint64_t limit_plan_length(const case_mix *mix);

/* Sets the form and the recipe of the case at `index`, which is below the length. */
void limit_plan_case(const case_mix *mix, uint64_t index, test_case *chosen);
