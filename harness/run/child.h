/* The supervised child: the one place where a command runs the user's callbacks. Whether one
 * crashes, hangs, exits or runs out of memory, the command lives, and is told which it was.
 *
 * A child answers requests until it dies, and the next request starts another. It is a fork, which
 * sees the supervisor's memory as it was then, or a program that calls serve_if_asked. libgomp
 * does not survive a fork after a parallel region, so the supervisor must never enter one. */
#pragma once

#include "base/failure.h"
#include "run/hang.h"
#include "run/serve.h"
#include "run/verdict.h"

typedef struct child_spec {
    request_handler *handle; /* what a fork runs... */
    void *data;
    const char *program;      /* ...or else this is started, */
    char *const *environment; /* with these NAME=VALUE settings, ended by NULL */
    int threads;              /* the slots that a fork needs; 0 means one */
} child_spec;

/* Start from {.spec = ...}. One thread uses it at a time. */
typedef struct child {
    child_spec spec;
    pid_t pid;   /* 0 while there is none */
    pid_t owner; /* the thread that started it, with which it dies */
    int socket, capture;
    status_page *page; /* stays readable after a death, until the next request */
} child;

typedef struct child_request {
    const spar_text *packet; /* optional */
    time_limits limits;
    double deadline; /* on clock_seconds, when the request is abandoned; 0 for never */
    double grace;    /* how long it may go on after Ctrl-C */
    /* Optional, and called every few milliseconds with the child's work so far, in seconds.
     * Returning false sets the page's `stop`, as Ctrl-C does. */
    bool (*keep_going)(void *listener, double worked);
    void *listener;
} child_request;

/* Start from {0}. It may be used for one request after another. */
typedef struct child_outcome {
    bool abandoned; /* for the deadline or Ctrl-C; then there is no reply and no verdict */
    verdict ending; /* VERDICT_OK unless the child died */
    spar_text reply;
    /* For a death. With several threads, those of a crash are only a guess. */
    callback running;
    work_in_hand at;
    spar_text cause;   /* one line, such as the signal */
    spar_text printed; /* the end of what the child wrote during this request */
} child_outcome;

/* Fails only if the child, or its threads, cannot be started. */
bool child_ask(child *self, const child_request *request, child_outcome *outcome, failure *error);
/* Starts the child ahead of its first request. */
bool child_start(child *self, failure *error);
/* Ends it and all that it started. It may be asked again, and is then a fresh one. */
void child_stop(child *self);

/* One request to a child of its own. */
bool child_ask_once(child_spec spec, const child_request *request, child_outcome *outcome,
                    failure *error);

static inline bool child_replied(const child_outcome *outcome) {
    return !outcome->abandoned && outcome->ending == VERDICT_OK;
}

void child_outcome_free(child_outcome *outcome);

/* Zeroed memory that forks share with this process, for results that must outlive them. */
void *shared_memory(size_t bytes) NEVER_NULL;
void shared_memory_free(void *memory, size_t bytes);
