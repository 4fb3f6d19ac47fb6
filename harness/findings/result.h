/* The outcome of a verify, check, fuzz or merge run. */
#pragma once

#include "findings/finding.h"
#include "subject/sketch.h"
#include "subject/tally.h"

/* What only verify knows of a problem. */
typedef struct verify_totals {
    case_tally checked;
    sketch inputs;
} verify_totals;

/* It owns its strings. Start from {0}. */
typedef struct problem_result {
    char *name;
    int generator_version;
    string_list solvers;
    string_list not_run; /* for want of a CPU feature */
    uint64_t cases;
    uint64_t distinct; /* 0 where it was not counted */
    double seconds;
    string_list notes; /* sentences for a person */
    finding *findings;
    size_t finding_count;
    verify_totals *verified; /* optional */
} problem_result;

typedef struct run_result {
    uint64_t seed;
    double seconds;
    bool interrupted;
    problem_result *problems;
    size_t problem_count;
} run_result;

/* The pointer is good until the next call. */
problem_result *result_add_problem(run_result *run, const char *name);

/* Adds a sentence to the notes, unless it is there. */
void result_note(problem_result *result, const char *format, ...) SPAR_PRINTF(2, 3);

/* Takes over what `found` owns. */
void result_add_finding(problem_result *result, finding *found);

/* Adds the outcome of another part of the same run, and empties it. The same fault found in two
 * parts stays one finding, with the smaller input. */
void result_merge(run_result *run, run_result *part);

/* Sets `cases` and `distinct` from `verified`. */
void result_count_cases(problem_result *result);

/* Whether verify compared any two answers. */
bool result_checked_something(const problem_result *result);

/* The findings that are not ignored. */
size_t result_failures(const problem_result *result);

/* Interrupted, a finding, or all well. Whether enough was checked is for the caller to say. */
exit_status result_status(const run_result *run);

void result_free(run_result *run);
