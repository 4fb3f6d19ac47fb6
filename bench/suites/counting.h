/* Counting units' instructions under Callgrind. Counts do not disturb each other, so several are
 * taken at once. */
#pragma once

#include "bench/suites/profile.h"
#include "bench/suites/unit.h"

/* Start from {.match = ...}. Afterwards it has counts, or a refusal, or neither if time ran out. */
typedef struct count_job {
    const bench_unit *unit;
    profile counts; /* of one iteration */
    char *workload; /* and `work`, as a timing has them */
    double work;
    char *refusal; /* why it cannot be counted */
} count_job;

/* Fails, and names the package, if Valgrind is not installed. */
bool counting_check(failure *error);

void count_all(count_job *const *jobs, size_t count, int at_once, const effort *how);

static inline bool count_succeeded(const count_job *job) {
    return job->counts.total > 0;
}

/* Adds the total of a job that succeeded, as one more process. */
void count_add_to(timings *sweep, const count_job *job);

/* Leaves it ready to be counted again. */
void count_job_clear(count_job *job);
