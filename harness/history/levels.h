/* The levels of each series of a group, which is one metric of one suite on one machine. */
#pragma once

#include "history/trend.h"

/* Sets each trend's `levels`. The trends' series follow one another in the history. */
void find_levels(const review *reviewed, trend *trends, size_t count);
