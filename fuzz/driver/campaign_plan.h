/* What the turns of one `spar fuzz` share. */
#pragma once

#include <stdint.h>

typedef struct campaign {
    const char *program; /* as typed */
    const char *out;
    char *binary;
    const char *seeds, *dictionary; /* the user's own; optional */
    double seconds, time_limit;
    uint64_t seed;
    int jobs;
} campaign;

/* What one target, or all of a problem's, achieved. */
typedef struct fuzz_tally {
    uint64_t executions, edges, total_edges;
    double seconds;
} fuzz_tally;
