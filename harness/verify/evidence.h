/* Which sizes rest on what, in a run of --limits. */
#pragma once

#include "result/result.h"
#include "runtime/subject/examiner.h"

/* A valid case counts under the first of these that it met. The last two are counted apart. */
typedef enum evidence_kind {
    EVIDENCE_REFERENCE,
    EVIDENCE_FIRST_CHECK, /* and one for each of the problem's other checks */
    EVIDENCE_SOLVERS = EVIDENCE_FIRST_CHECK + MAX_CHECKS,
    EVIDENCE_RELATIONS,
    EVIDENCE_NONE,
    EVIDENCE_THREADS,
    EVIDENCE_NEARLY_VALID,
    EVIDENCE_KINDS,
} evidence_kind;

typedef struct size_range {
    uint64_t cases;
    int min, max;
} size_range;

/* Start from {0}. */
typedef struct evidence {
    size_range sizes[EVIDENCE_KINDS];
} evidence;

void evidence_add(evidence *total, const examined_case *item, int size);
void evidence_merge(evidence *total, const evidence *part);

/* Adds a note for each kind that has cases. */
void evidence_describe(const evidence *total, const subject *tested, problem_result *result);
