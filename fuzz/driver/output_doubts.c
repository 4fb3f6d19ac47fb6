#include "fuzz/driver/output_doubts.h"

#include "target/acceptance.h"

#include <string.h>

static const finding *find_difference(const fuzz_entry *entry, const problem_result *result) {
    for (const finding *each = result->findings; each < result->findings + result->finding_count;
         each++) {
        if (each->against && strcmp(each->against, entry->against) == 0) {
            return each;
        }
    }
    return NULL;
}

/* Why its inputs do not count as giving the same output; or NULL. */
static const char *doubt_about_all(const output_tally *outputs, const size_t met[CONTRASTS],
                                   bool has_difference) {
    if (met[CONTRAST_UNSTEADY] > 0) {
        return "its output differs between two runs of the old build, as an address, a time or an "
               "unwritten byte would; observe only what the input decides";
    }
    if (outputs->different > 0 && !has_difference && met[CONTRAST_OLD_FAILS] == 0) {
        return "some outputs differed under the fuzzer, but none did when it was run again; look "
               "for a clock, a race or state that outlasts an input";
    }
    return NULL;
}

static const char *doubt_about_some(const output_tally *outputs, const finding *difference) {
    if (difference) {
        bool is_marked = difference->ignored && !is_acceptance(difference->ignored);
        return is_marked ? "a difference is ignored, and any other may hide behind it" : NULL;
    }
    if (outputs->was_cut) {
        return "some inputs made it print 16M, and what would have followed was not compared";
    }
    return outputs->different > 0 ? "its output differs on inputs where the old build has "
                                    "undefined behaviour, which is no finding"
           : outputs->unjudged > outputs->same
               ? "the old build crashes or hangs on most inputs, so those were not compared"
               : NULL;
}

void note_output_doubts(const fuzz_entry *entry, const size_t met[CONTRASTS],
                        problem_result *result) {
    output_tally *outputs = &result->fuzzed->outputs;
    const finding *difference = find_difference(entry, result);
    const char *why = doubt_about_all(outputs, met, difference != NULL);
    outputs->is_doubted = why != NULL;
    if (!why && !outputs->has_observed && outputs->same > 0) {
        why = entry->is_program ? PRINTS_NOTHING : OBSERVES_NOTHING;
        outputs->same = 0;
    }
    why = why ? why : doubt_about_some(outputs, difference);
    if (why) {
        result_leave(result, UNCHECKED_DOUBT, NULL, "%s", why);
    }
}
