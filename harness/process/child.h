/* The supervised child: the one place where a command runs the user's callbacks. Whether one
 * crashes, hangs, exits or runs out of memory, the command lives, and is told which it was.
 *
 * A child answers requests until it dies, and the next request starts another. It is a fork, which
 * sees the supervisor's memory as it was then, or a program that calls serve_if_asked. libgomp
 * does not survive a fork after a parallel region, so the supervisor must never enter one. */
#pragma once

#include "base/failure.h"
#include "process/child_life.h"
#include "process/hang.h"
#include "runtime/verdict.h"

typedef struct child_request {
    const spar_text *packet; /* optional */
    time_limits limits;
    double deadline; /* on clock_seconds, when the request is abandoned; 0 for never */
    double grace;    /* how long it may go on after Ctrl-C */
    /* Optional, and called every few milliseconds with the child's work so far, in seconds.
     * Returning false sets the page's `stop`, as Ctrl-C does. */
    bool (*keep_going)(void *listener, double worked);
    void *listener;
    bool
        asks_where; /* one that hangs is first sent SIGABRT, so that a sanitizer prints its stack */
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

/* One request to a child of its own. */
bool child_ask_once(child_spec spec, const child_request *request, child_outcome *outcome,
                    failure *error);

static inline bool child_replied(const child_outcome *outcome) {
    return !outcome->abandoned && outcome->ending == VERDICT_OK;
}

void child_outcome_free(child_outcome *outcome);
