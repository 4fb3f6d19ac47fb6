/* The levels of a series without noise, such as a file's size or a count of allocations. */
#pragma once

#include "history/change_points.h"
#include "history/history.h"

/* Whether its kind of metric may be exact, and neither its repetitions nor its runs scatter. */
bool series_is_exact(const series *line);

/* A stretch ends at the first value that is a threshold away from its start, so that many small
 * changes add up to one. */
segmentation exact_levels(const series *line);
