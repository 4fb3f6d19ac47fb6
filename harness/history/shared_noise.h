/* The noise that a suite's benchmarks share: a night on a slower CPU, or on a busy host. */
#pragma once

#include "history/change_points.h"
#include "history/history.h"

/* `costs[i]` holds a cost for each point of `lines[i]`. Takes out of them what the benchmarks of a
 * run share, as far as it passes. What they share and keep is left in, to be found as a step of
 * each. A suite too small to tell the shared from one benchmark's own is left as it is. */
void remove_shared_noise(const series *lines, double *const *costs, size_t count,
                         segmentation_rules rules);
