/* Builds a user's sources into a spar program, in the compile cache. Each file is compiled by
 * itself, so a change costs only its own. */
#pragma once

#include "base/failure.h"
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

/* The program's path, for the caller to free; or NULL. */
char *sources_build(const source_set *sources, program_kind kind, failure *error);

void source_set_free(source_set *sources);
