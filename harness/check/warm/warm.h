/* Runs a Python or Java program without paying for its runtime's start each time. A server, which
 * is one long run under a limiter of its own, gives each case a fork or a new class loader.
 *
 * The one rule: this is only a shortcut for runs that end well. Whatever else happens is run again
 * in a fresh process, which decides.
 *
 * The server's standard input and output are files, which are reset for each case. It reads a line
 * from the FIFO `requests`, with a tab after each argument. To `replies` it writes a line of four
 * numbers: the wait status, microseconds, bytes of memory, and whether it can take another case. */
#pragma once

#include "check/programs/runner.h"

typedef struct warm_runner {
    const char *name; /* the program's, which identifies it and its shallow copies */
    program server;
    run_limits limits;
    size_t entry_words; /* of the program's command, before its arguments */
    runner keeper;
    int requests, replies;
    bool is_serving;
    bool is_proved;    /* it has given the same output as a fresh process */
    run_outcome fresh; /* that process's, which shows what the runtime itself costs */
    uint64_t served, setbacks;
} warm_runner;

bool warm_suits(const program *target);

/* This forks, as runner_start does. The server starts later, when it is first needed. */
bool warm_open(warm_runner *self, const program *target, const run_limits *limits,
               const char *cache, failure *error);
void warm_close(warm_runner *self);

/* As runner_run, with `cold` for the runs that need a fresh process. */
bool warm_run(warm_runner *self, runner *cold, const program *target, const string_list *arguments,
              const spar_text *input, const run_limits *limits, run_outcome *outcome,
              failure *error);

/* Says that a fresh process did otherwise. After a few such setbacks, every run gets one. */
void warm_distrust(warm_runner *self);
