/* Whether a fault is a function's own, or its caller's.
 *
 * Two callers that each misuse `get16` or call `die` have a bug each. A function that goes wrong by
 * its own decisions has one bug, whoever calls it. Only the source can tell these apart. Where it
 * leaves a doubt the caller is blamed, since one finding too many hides nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum fault_act {
    ACT_ACCESS, /* of memory; or any other operation that is undefined */
    ACT_ABORT,
    ACT_ALLOCATION,
} fault_act;

/* One frame of a stack. */
typedef struct source_place {
    const char *function; /* as a sanitizer prints it */
    size_t line;
    bool is_innermost;
} source_place;

typedef struct blame {
    bool is_callers;
    size_t branch_line; /* from here to the place, the code runs straight on */
} blame;

/* A function that is not found in the source keeps the blame. */
blame blame_in_source(const char *source, source_place place, fault_act act);
