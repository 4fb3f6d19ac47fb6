/* What --limits says of its sizes, once the rounds are over. */
#include "verify/evidence.h"

#include "base/units.h"

#include <stdlib.h>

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
        char *note = heap_format(
            "%s: %s case%s %s%s", sizes, format_count(range.cases).text,
            range.cases == 1 ? "" : "s", phrases[kind] ? phrases[kind] : "checked against ",
            phrases[kind] ? "" : tested->checks[kind - EVIDENCE_FIRST_CHECK].name);
        /* A kernel's case always has a reference, and so has only lacked a variant with code of its
         * own. */
        if (kind == EVIDENCE_NONE && tested->problem) {
            result_leave(result, UNCHECKED_DOUBT, NULL, "%s", note);
        } else {
            result_note(result, "%s", note);
        }
        free(note);
        free(sizes);
    }
}
