/* What the turns of one `spar fuzz` share. */
#pragma once

#include "result/result.h"

typedef struct campaign {
    const char *out;
    double seconds;
    uint64_t seed;
    int jobs;
    engine_set engines;
} campaign;
