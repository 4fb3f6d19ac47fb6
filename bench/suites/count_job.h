/* One unit that is being counted, and what is known of it so far. */
#pragma once

#include "bench/profile/callgrind.h"
#include "bench/suites/unit.h"

/* One of a benchmark's timed loops, or the whole of a command. */
typedef struct counted_loop {
    double iterations, instructions; /* the second is of one iteration */
    string_list dumps;               /* Callgrind's files, while their counting room lasts */
} counted_loop;

/* Start from {.unit = ...}. Afterwards it has a count, or a refusal, or neither if time ran out. */
typedef struct count_job {
    const bench_unit *unit;
    struct count_job *other_side; /* which is to be counted alike; or NULL */

    /* From a run without Valgrind. */
    bool was_sampled;
    timings reported; /* empty for a command */
    spar_text samples;

    counted_loop *loops; /* ever longer; the last is the one that counts */
    size_t loop_count;
    char *refusal; /* why it cannot be counted */
} count_job;

static inline bool count_succeeded(const count_job *job) {
    return job->loop_count > 0 && !job->refusal;
}

static inline counted_loop *count_of(const count_job *job) {
    return &job->loops[job->loop_count - 1];
}

/* Takes in one of its dumps, in the order in which they were made. */
void count_take_dump(count_job *job, const char *path, dump_summary summary, bool is_loop);

/* Whether a timed loop is too slow to have more than one iteration under Valgrind. */
bool count_is_heavy(const count_job *job);

/* For a job that has been counted. It goes back to as many iterations as its other side has, and
 * is refused if, by itself, it spends its time in code that those did not reach. */
void count_settle(count_job *job);

/* Adds the count of a job that succeeded, as one more process. */
void count_add_to(timings *sweep, const count_job *job);

/* The same for the counters that it reported, where no timing will give them. */
void count_add_counters(timings *sweep, const count_job *job);

/* Of one iteration. Free it whatever the outcome. */
bool count_read_profile(const count_job *job, profile *counts, failure *error);

/* Copies its files to `folder`, under names that begin with `side`, and returns their paths. */
json_t *count_keep_dumps(const count_job *job, const char *folder, const char *side,
                         failure *error);

/* Leaves it ready to be counted again. */
void count_job_clear(count_job *job);
