/* Taking another history into this one, as often as it grows. */
#pragma once

#include "history/database.h"

typedef struct merged_runs {
    size_t added, duplicates;
    int64_t first; /* the least id that any of them has here; INT64_MAX if there are none */
} merged_runs;

/* A failure sticks to the history in which it happened. */
merged_runs history_merge(database *ours, database *theirs);
