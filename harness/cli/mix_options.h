/* The options that narrow the mix of generated cases. */
#pragma once

#include "cli/command.h"
#include "faults/mix.h"

/* clang-format off */
#define FAMILY_OPTION {"family", OPTION_TEXT, "NAME", "only inputs of this family (see list)"}
#define SIZE_OPTION {"size", OPTION_NUMBER, "N", "only inputs of this size, such as a grid's side"}
/* clang-format on */

bool mix_apply_options(const invocation *call, case_mix *mix, failure *error);
