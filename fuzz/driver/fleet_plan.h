/* What an engine is asked to do, and how it has one process started for that. */
#pragma once

#include "fuzz/driver/workspace.h"

typedef struct fleet_member fleet_member;

/* Fill in all but the last. */
typedef struct fleet {
    fuzz_engine engine;
    const workspace *place;
    uint64_t seed;
    int jobs;
    int counters;       /* see meter.h */
    double patience;    /* an input that takes more seconds is given up, and becomes a suspect */
    size_t corpus_size; /* the inputs that it starts from */
    /* Few edges are within reach. Only then does libFuzzer's "entropic" schedule pay, whose cost
     * for each execution grows with their square. */
    bool is_small;
    fleet_member *members;
} fleet;

/* Start from {0}; the fleet frees it. */
typedef struct engine_call {
    string_list arguments, settings;
    int files[2]; /* descriptors for it to inherit, which are closed afterwards; or 0 */
} engine_call;
