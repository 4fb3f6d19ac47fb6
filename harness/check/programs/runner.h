/* Runs programs under limits, one at a time. This limits resources; it is no sandbox. */
#pragma once

#include "check/programs/limiter.h"
#include "check/programs/program.h"

#include <sys/types.h>

typedef struct runner {
    limiter_link link;
    pid_t limiter;
    char *folder; /* temporary, and removed even if spar is killed */
} runner;

/* Start from {0}; it can be used for one run after another. */
typedef struct run_outcome {
    verdict verdict; /* any but a wrong answer; a crash is any end but exit status 0 */
    int wait_status;
    bool stalled; /* the timeout was by the wall clock */
    double seconds;
    uint64_t memory;
    spar_text output; /* only its start, if there was too much */
    spar_text errors; /* the end of its standard error */
} run_outcome;

/* This forks, so call it before starting threads and while the process is small. */
bool runner_start(runner *self, failure *error);
void runner_stop(runner *self);

/* `arguments` may be NULL. A run that is abandoned, or cut short by Ctrl-C, is STATUS_INTERRUPTED.
 */
bool runner_run(runner *self, const program *target, const string_list *arguments,
                const spar_text *input, const run_limits *limits, run_outcome *outcome,
                failure *error);

/* False once a run would be abandoned at its start. */
bool runner_is_wanted(const runner *self);

/* A hosted program runs on, within its limits, until it is dismissed or the runner stops. Meanwhile
 * its standard input can be replaced, which also empties its output. */
bool runner_host(runner *self, const program *target, const run_limits *limits);
bool runner_reset_streams(runner *self, const spar_text *input);
/* Replaces `output`. False if there is more than `most`. */
bool runner_hosted_output(const runner *self, uint64_t most, spar_text *output);
void runner_dismiss(runner *self);

/* Abandons the present run and any later one, until runner_resume. Any thread may call it. */
void runner_abandon(runner *self);

/* Runs are abandoned again once clock_seconds passes `deadline`. */
void runner_resume(runner *self, double deadline);

/* The exit status, or -1 if a signal or a limit ended it. */
int outcome_exit_status(const run_outcome *outcome);

/* Appends how the run ended, and the last of its standard error. */
void outcome_describe(const run_outcome *outcome, const run_limits *limits, spar_text *text);

void outcome_free(run_outcome *outcome);
