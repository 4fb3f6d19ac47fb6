/* What the turns of one `spar fuzz` share. */
#pragma once

#include <stdint.h>

typedef struct campaign {
    const char *out;
    double seconds;
    uint64_t seed;
    int jobs;
} campaign;

/* What one target, or all of a problem's, achieved. */
typedef struct fuzz_tally {
    uint64_t executions, edges, total_edges;
    double seconds;
    double last_new; /* when any run last found a new edge, in seconds since 1970; 0 for never */
} fuzz_tally;
