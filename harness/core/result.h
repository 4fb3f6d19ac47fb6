/* The outcome of a verify, check, fuzz or merge run. */
#pragma once

#include "finding.h"

/* It owns its strings. Start from {0}. */
typedef struct problem_result {
    char *name;
    int generator_version;
    string_list solvers;
    uint64_t cases;
    uint64_t distinct; /* 0 where it was not counted */
    double seconds;
    string_list notes; /* sentences for a person */
    finding *findings;
    size_t finding_count;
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

/* Takes over what `found` owns. */
void result_add_finding(problem_result *result, finding *found);

/* Interrupted, a finding, or all well. Whether enough was checked is for the caller to say. */
exit_status result_status(const run_result *run);

void result_free(run_result *run);
