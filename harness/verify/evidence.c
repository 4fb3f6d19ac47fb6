#include "verify/evidence.h"

static void range_merge(size_range *total, size_range part) {
    if (part.cases > 0) {
        total->min = total->cases == 0 || part.min < total->min ? part.min : total->min;
        total->max = part.max > total->max ? part.max : total->max;
        total->cases += part.cases;
    }
}

static bool met(const examined_case *item, check_kind kind) {
    return item->checks >> kind & 1;
}

static int strongest_kind(const examined_case *item) {
    if (met(item, CHECK_NEARLY_VALID)) {
        return EVIDENCE_NEARLY_VALID;
    }
    if (met(item, CHECK_REFERENCE)) {
        return EVIDENCE_REFERENCE;
    }
    if (met(item, CHECK_OWN)) {
        return EVIDENCE_FIRST_CHECK + item->own_check;
    }
    if (met(item, CHECK_SOLVERS)) {
        return EVIDENCE_SOLVERS;
    }
    return met(item, CHECK_RELATIONS) ? EVIDENCE_RELATIONS : EVIDENCE_NONE;
}

void evidence_add(evidence *total, const examined_case *item, int size) {
    size_range one = {1, size, size};
    range_merge(&total->sizes[strongest_kind(item)], one);
    if (met(item, CHECK_THREADS)) {
        range_merge(&total->sizes[EVIDENCE_THREADS], one);
    }
}

void evidence_merge(evidence *total, const evidence *part) {
    for (int kind = 0; kind < EVIDENCE_KINDS; kind++) {
        range_merge(&total->sizes[kind], part->sizes[kind]);
    }
}
