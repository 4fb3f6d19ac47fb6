/* From suspect inputs to findings: confirmed by replay, one for each cause, shrunk and saved. */
#pragma once

#include "findings/result.h"
#include "fuzz/driver/fuzz_target.h"

/* One for each problem, since both of its targets may meet the same fault. */
typedef struct triage {
    const char *program; /* as typed, for replay commands */
    const char *out;
    double time_limit;
    double deadline;
    problem_result *result;
    string_list seen;      /* inputs, by their hashes */
    string_list causes;    /* of the findings so far */
    string_list postponed; /* files that there was no time for */
    int slow_references;   /* how often one has used up the time limit */
} triage;

static const double DEFAULT_FUZZ_TIME_LIMIT = 2;

/* Looks at each of the files that it has not seen before. */
bool triage_files(triage *sorter, const fuzz_target *target, const string_list *paths,
                  failure *error);

/* The same for all the findings that any command has saved for the target's problem. */
bool triage_saved(triage *sorter, const fuzz_target *target, failure *error);

/* Runs one file, and adds a finding if it fails. Nothing is shrunk or saved. */
bool triage_replay(triage *sorter, const fuzz_target *target, const char *path, failure *error);

/* Which target a finding, a seed or a file of AFL++'s belongs to, going by its path. */
target_kind target_kind_of_file(const char *path);

void triage_free(triage *sorter);
