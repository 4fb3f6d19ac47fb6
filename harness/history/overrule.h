/* Laying a series' confirmations over the steps that its values show. */
#pragma once

#include "history/trend.h"

/* Before the changes are made: gives each step that a confirmation found a cut, if the values show
 * none.
 */
void cut_at_confirmations(const review *reviewed, trend *benchmark);

/* After: within a confirmation's span, one change takes the confirmation's size if it found a step,
 * and the others are the machine's. One that came with another compiler or other flags stands,
 * since a confirmation builds both sides alike. */
void overrule_changes(const review *reviewed, trend *benchmark);

/* The place among the series' points of the run with this id; their count if it has none there. */
size_t place_of_run(const history *past, const series *line, int64_t run);
