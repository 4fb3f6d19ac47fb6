/* From suspect inputs to findings: confirmed by replay, one for each cause, shrunk and saved. */
#pragma once

#include "base/hash/seen.h"
#include "faults/probe.h"
#include "fuzz/driver/differences.h"
#include "fuzz/driver/fuzz_target.h"
#include "fuzz/driver/growth_hunt.h"

/* One for each entry, since both of its targets may meet the same fault. Fill in the first four.
 */
typedef struct triage {
    const char *out;
    double deadline;
    problem_result *result;
    double started; /* the run, in seconds since 1970 */

    seen_set paths, inputs;       /* that have been looked at */
    seen_set passed;              /* those inputs that did not fail by themselves */
    fault_list known;             /* every way in which the findings so far have shown */
    string_list postponed;        /* files that there was no time for */
    int slow_references;          /* how often one has used up the time limit */
    size_t unrepeated;            /* crashes of a fuzzer that a fresh process does not have */
    size_t contrasts[CONTRASTS];  /* what came of holding suspects to the old build */
    bool knows_hang, knows_state; /* an input hangs, or seems to; a finding needs earlier inputs */
    double unconfirmed_limit; /* the time limit, if it was too long for a hang to be confirmed */
    growth_hunt hunt;
    bool has_blind_report;   /* see retesting_sets_aside */
    fuzz_counters *listener; /* is told of that at the first sign; optional */
} triage;

/* Looks at each of the files that it has not seen before. */
bool triage_files(triage *sorter, const fuzz_target *target, const string_list *paths,
                  failure *error);

/* From now on, a path that it has seen may hold something else, and none is put off. */
void triage_forget_paths(triage *sorter);

/* The same for all the findings that any command has saved for the target's entry, and for the
 * empty input, which the engines never try. None is put off, however short the budget. */
bool triage_saved(triage *sorter, const fuzz_target *target, failure *error);

/* Searches for a moment for work that grows too fast, and follows up what it meets. */
bool triage_hunt(triage *sorter, const survey *chosen, uint64_t seed, failure *error);

/* Adds its notes to the result, and frees it. */
void triage_finish(triage *sorter, const fuzz_entry *entry);
