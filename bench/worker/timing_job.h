/* What a child is to time, and how it reports back. */
#pragma once

#include "bench/worker/plan.h"
#include "bench/worker/shim.h"
#include "runtime/subject/examiner.h"

typedef struct timing_settings {
    double each;       /* seconds to spend on a row */
    int repetitions;   /* 0 to choose by how slow a row is */
    size_t inputs;     /* 0 to choose */
    double time_limit; /* on one case */
    uint64_t memory;   /* for one solver */
    double deadline;   /* on clock_seconds, or INFINITY */
    bool stops_early;  /* a kernel's row is timed only until its median is known well enough */
} timing_settings;

typedef enum timing_end {
    TIMING_DONE,     /* and the rows follow, as a JSON array */
    TIMING_TOO_SLOW, /* for what is left of the budget */
    TIMING_WRONG,    /* and a mismatch follows */
    TIMING_BROKEN,   /* and a failure follows */
} timing_end;

typedef struct timing_job {
    const workload *work;
    const subject *tested;
    timing_settings settings;
    culprit_set barred; /* the solvers that were found at fault */
    const shim *timer;
    spar_text *reply; /* in the child; it starts with a timing_end */
} timing_job;

/* A row that has been checked, and is ready for the shim. */
typedef struct prepared_row {
    void (*run)(void *data, uint64_t passes); /* NULL if it is not to be timed */
    void *data;
    uint64_t cases, bytes;               /* of one pass */
    uint64_t digest;                     /* of its inputs */
    double pass_seconds;                 /* a first guess */
    const char *solver;                  /* the one that it runs, if there is just one */
    void (*resume)(void *data);          /* as in a timed_call */
    const struct prepared_row *original; /* optional: the row whose times it copies */
} prepared_row;

void timing_begin_reply(const timing_job *job, timing_end end);

/* These write the reply, and return false for the caller to pass on. */
bool timing_report_wrong(const timing_job *job, const mismatch *found);
bool timing_report_broken(const timing_job *job, const failure *cause);

/* Notes that the next callback handles `cases` cases, starting at `input`, and gives it the time.
 */
void timing_announce(const timing_job *job, size_t input, uint64_t cases);
