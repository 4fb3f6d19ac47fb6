/* From suspect inputs to findings: confirmed by replay, one for each cause, shrunk and saved. */
#pragma once

#include "base/hash/seen.h"
#include "faults/probe.h"
#include "fuzz/driver/fuzz_target.h"

/* One for each entry, since both of its targets may meet the same fault. Fill in the first three.
 */
typedef struct triage {
    const char *out;
    double deadline;
    problem_result *result;

    seen_set paths, inputs; /* that have been looked at */
    fault_list known;       /* every way in which the findings so far have shown */
    string_list postponed;  /* files that there was no time for */
    int slow_references;    /* how often one has used up the time limit */
    size_t unrepeated;      /* crashes under AFL++ that a fresh process does not have */
    bool knows_hang;
    fuzz_counters *listener; /* is told of that at the first sign; optional */
} triage;

/* Looks at each of the files that it has not seen before. */
bool triage_files(triage *sorter, const fuzz_target *target, const string_list *paths,
                  failure *error);

/* From now on, a path that it has seen may hold something else. */
void triage_forget_paths(triage *sorter);

/* The same for all the findings that any command has saved for the target's entry, and for the
 * empty input, which AFL++ never tries. None is put off, however short the budget. */
bool triage_saved(triage *sorter, const fuzz_target *target, failure *error);

/* Runs one file, and adds a finding for each way in which it fails. Nothing is shrunk or saved. */
bool triage_replay(triage *sorter, const fuzz_target *target, const char *path, failure *error);

/* Which target a finding, a seed or a file of AFL++'s belongs to, going by its path. */
fuzz_kind fuzz_kind_of_file(const char *path);

/* Adds its notes to the result, and frees it. */
void triage_finish(triage *sorter);
