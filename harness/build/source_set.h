/* A user's sources, and what may be built from them. */
#pragma once

#include "base/heap.h"

typedef struct source_set {
    string_list files, flags;
    bool sanitize;
    string_list *inputs; /* gains the paths of all that a build depends on; optional */
} source_set;

typedef enum program_kind {
    PROGRAM_PLAIN,
    /* Its instrumented twins. */
    PROGRAM_FOR_FUZZING,
    PROGRAM_FOR_COVERAGE,
} program_kind;
