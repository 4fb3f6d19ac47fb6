#include "verify/evidence.h"

#include "base/units.h"

#include <stdlib.h>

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

/* For the caller to free. */
static char *describe_sizes(size_range range) {
    label min = format_count((uint64_t)range.min);
    label max = format_count((uint64_t)range.max);
    return range.min == range.max ? heap_format("size %s", min.text)
                                  : heap_format("sizes %s to %s", min.text, max.text);
}

void evidence_describe(const evidence *total, const subject *tested, problem_result *result) {
    static const char *const phrases[EVIDENCE_KINDS] = {
        [EVIDENCE_REFERENCE] = "checked against the reference",
        [EVIDENCE_SOLVERS] = "checked only against other solvers",
        [EVIDENCE_RELATIONS] = "checked only by relations",
        [EVIDENCE_NONE] = "had nothing to be checked against",
        [EVIDENCE_THREADS] = "ran on several threads",
        [EVIDENCE_NEARLY_VALID] = "of nearly valid text, read by every path of the parser",
    };
    for (int kind = 0; kind < EVIDENCE_KINDS; kind++) {
        size_range range = total->sizes[kind];
        if (range.cases == 0) {
            continue;
        }
        char *sizes = describe_sizes(range);
        result_note(result, "%s: %s case%s %s%s", sizes, format_count(range.cases).text,
                    range.cases == 1 ? "" : "s", phrases[kind] ? phrases[kind] : "checked against ",
                    phrases[kind] ? "" : tested->checks[kind - EVIDENCE_FIRST_CHECK].name);
        free(sizes);
    }
}
