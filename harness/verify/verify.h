/* Checks one problem's solvers against its references. */
#pragma once

#include "findings/result.h"
#include "verify/case_source.h"

/* Deals out the cases of a run that several processes share. */
typedef struct case_dealer {
    /* The number of the first of `count` cases that nobody else will get. */
    uint64_t (*deal)(void *dealer, uint64_t count);
    void *dealer;
    int players;
} case_dealer;

typedef struct verify_job {
    case_source source;
    const string_list *saved; /* files to replay first, which count for nothing; optional */
    const spar_solver *only;  /* optional */
    int threads;
    double seconds; /* for the search; INFINITY to check the whole source */
    double time_limit;
    case_dealer dealer; /* optional */
    /* Called every few milliseconds; optional. */
    void (*on_progress)(void *listener, uint64_t cases, double fraction);
    void *listener;
} verify_job;

/* Fills `result`, with its findings shrunk but not saved, even if the run then fails. Ctrl-C is no
 * failure. A finding that must be replayed from the file it came from has `file` set. */
bool verify_problem(const verify_job *job, problem_result *result, failure *error);
