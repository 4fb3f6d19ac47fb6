/* Telling a slow machine from slow code, by the references that were timed in the same runs. */
#pragma once

#include "history/trend.h"

/* These take the trends of one group. */

/* Sets each trend's `reference`, from names of the form PROBLEM/SOLVER/FAMILY/SIZE. */
void link_references(trend *trends, size_t count);

/* The change at the start of the stretch `after` of `suspect`: a regression, an improvement, or the
 * machine's. */
change assign_blame(const review *reviewed, const trend *trends, size_t count, const trend *suspect,
                    const stretch *after);
