/* Trials in parallel, with the outcome that running them in order would have. */
#pragma once

#include "check/trial.h"
#include "judge/runner.h"
#include "subject/remote.h"

#include <pthread.h>

typedef struct pool pool;

typedef struct worker {
    pool *pool;
    runner runner;
    remote methods; /* the subject's, if it has any */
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
} pool_job;

/* This forks, so call it early. Stop the pool even if it fails. */
bool pool_start(pool *team, size_t count, failure *error);
/* Gives each worker a child in which to call the subject's methods. */
bool pool_serve_subject(pool *team, const subject *tested, time_limits limits, failure *error);
void pool_stop(pool *team);

/* Runs until the earliest trial that is wanted, or that meets an error, is known. That trial
 * replaces `hit`, which may be NULL. Ctrl-C ends a job early, and is no error. */
bool pool_run(pool *team, const pool_job *plan, trial *hit, failure *error);

/* Between these two calls, from within `examine`, no other trial runs. */
void worker_clear_machine(worker *self);
void worker_share_machine(worker *self);
