/* Trials in parallel, with the outcome that running them in order would have. */
#pragma once

#include "context.h"
#include "runner.h"
#include "trial.h"

#include <pthread.h>

typedef struct crew crew;

typedef struct worker {
    crew *crew;
    runner runner;
    spar_context context;
    run_outcome outcome;
    uint64_t number; /* of the trial in hand */
} worker;

struct crew {
    worker *workers;
    size_t count;
    pthread_rwlock_t machine; /* shared by all trials, or held by one that must run alone */
};

/* `next` and `record` are called one at a time; `examine` on many threads. */
typedef struct sweep {
    void *data;
    bool (*next)(void *data, trial *fresh); /* false when there are no more */
    bool (*examine)(void *data, worker *hands, trial *attempt, failure *error);
    bool (*record)(void *data, trial *done); /* optional; true if it is the one wanted */
    double deadline;                         /* when trials under way are abandoned; 0 for never */
} sweep;

/* This forks, so call it early. Stop the crew even if it fails. */
bool crew_start(crew *team, size_t count, failure *error);
void crew_stop(crew *team);

/* Runs until the earliest trial that is wanted, or that meets an error, is known. That trial
 * replaces `hit`, which may be NULL. Ctrl-C ends a sweep early, and is no error. */
bool crew_sweep(crew *team, const sweep *plan, trial *hit, failure *error);

/* Between these two calls, from within `examine`, no other trial runs. */
void worker_clear_machine(worker *hands);
void worker_share_machine(worker *hands);
