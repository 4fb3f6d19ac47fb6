/* Catch2 shuffles its test cases, so the series that earlier releases kept for namesakes by their
 * places each hold a mixture of them all. */
#pragma once

#include "history/database.h"

typedef struct mixed_series {
    int64_t id;
    double seconds; /* what its benchmark takes now */
} mixed_series;

/* Going back from today, gives each run's times to the series that they clearly belong to. */
void unshuffle(database *store, mixed_series *lines, size_t count);
