/* A user's sources, and what may be built from them. */
#pragma once

#include "base/heap.h"

typedef struct source_set {
    string_list files, flags;
    bool sanitize;
} source_set;

typedef enum program_kind {
    PROGRAM_PLAIN,
    /* Its instrumented twins. */
    PROGRAM_FOR_FUZZING,
    PROGRAM_FOR_COVERAGE,
} program_kind;

void source_set_free(source_set *sources);
