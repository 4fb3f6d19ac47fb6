/* Shrinking an input whose format only a validator knows. */
#pragma once

#include "shrink/shrink.h"

/* As shrink_input, but `job` has no problem, candidates have only their text, and `first_failing`
 * must pass over those that are invalid. */
shrink_outcome shrink_tokens(const shrink_job *job, spar_text *input);
