/* Trials in parallel, with the outcome that running them in order would have. */
#pragma once

#include "check/trial.h"
#include "check/warm/warm.h"
#include "faults/remote.h"

#include <pthread.h>

typedef struct pool pool;

typedef struct worker {
    pool *pool;
    runner runner;
    warm_runner *warm; /* one for each program that can start warm */
    size_t warm_count;
    bool starts_warm; /* whether they may, for the trial in hand */
    remote methods;   /* the subject's, if it has any */
    run_outcome outcome;
    uint64_t number; /* of the trial in hand */
} worker;

struct pool {
    worker *workers;
    size_t count;
    pthread_rwlock_t machine; /* shared by all trials, or held by one that must run alone */
};

/* `next` and `record` are called one at a time; `examine` on many threads. */
typedef struct pool_job {
    void *data;
    bool (*next)(void *data, trial *fresh); /* false when there are no more */
    bool (*examine)(void *data, worker *self, trial *attempt, failure *error);
    bool (*record)(void *data, trial *done); /* optional; true if it is the one wanted */
    double deadline;                         /* when trials under way are abandoned; 0 for never */
    bool starts_warm;                        /* small trials need no fresh process */
} pool_job;

/* This forks, so call it early. Stop the pool even if it fails. */
bool pool_start(pool *team, size_t count, failure *error);
/* Gives each worker a child in which to call the subject's methods. */
bool pool_serve_subject(pool *team, const subject *tested, time_limits limits, failure *error);
/* Lets the program start warm, if it can; this forks too. It must outlive the pool's jobs. */
void pool_keep_warm(pool *team, const program *target, const run_limits *limits, const char *cache);
void pool_stop(pool *team);

/* Runs until the earliest trial that is wanted, or that meets an error, is known. That trial
 * replaces `hit`, which may be NULL. Ctrl-C ends a job early, and is no error. */
bool pool_run(pool *team, const pool_job *plan, trial *hit, failure *error);

/* Runs a program, warm if it may be, and leaves the worker's `outcome`. */
bool worker_run(worker *self, const program *target, const string_list *arguments,
                const spar_text *input, const run_limits *limits, failure *error);

/* NULL if the program gets a fresh process anyway. */
warm_runner *worker_warm_runner(const worker *self, const program *target);

/* Between these two calls, from within `examine`, no other trial runs. */
void worker_clear_machine(worker *self);
void worker_share_machine(worker *self);
