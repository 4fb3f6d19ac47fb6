/* Cutting a series of costs (logarithms of times) into stretches that each hold one level. */
#pragma once

#include "bench/stats/stats.h"

#include <stdbool.h>

typedef struct stretch {
    size_t first, end;
    double level;
    estimate step; /* from the stretch before; {0} for the first */
} stretch;

typedef struct segmentation {
    stretch *stretches; /* at least one, for the caller to free */
    size_t count;
    double noise;   /* the standard deviation of one value about its level, lately */
    double freedom; /* of that estimate */
    double last;    /* what the last value counted as in its level: less, if it is a spike */
    double alpha;   /* the p-value that a step had to stay below */
} segmentation;

typedef struct segmentation_rules {
    double threshold;      /* the smallest step to keep */
    double expected_noise; /* until the series is long enough to show its own */
    double alpha;          /* the p-value that a step must stay below */
    double known_spike;    /* the widest that a neighbouring series has had */
    bool doubts_last;      /* the last value is no step by itself, however odd */
} segmentation_rules;

segmentation find_change_points(const double *values, size_t count, segmentation_rules rules);
