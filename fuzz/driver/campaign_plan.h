/* What the turns of one `spar fuzz` share. */
#pragma once

#include <stdint.h>

typedef struct campaign {
    const char *out;
    double seconds;
    uint64_t seed;
    int jobs;
} campaign;
