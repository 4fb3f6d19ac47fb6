/* Running a trusted tool: a compiler, a fuzzer, git, or spar itself. No shell is involved. */
#pragma once

#include "base/failure.h"
#include "process/process_spec.h"

#include <sys/types.h>

/* Of what a tool prints, only the end is kept. */
enum {
    KEPT_OUTPUT = 64 << 20,
    KEPT_LOG = 4 << 20, /* standard error, or both streams together */
};

typedef struct process {
    pid_t pid; /* its keeper's; see process/keeper.h */
    bool running;
    int wait_status; /* as waitpid gives it */
    double started;
    process_usage usage; /* once it has ended */
    spar_text *texts[2];
    int captures[2], report;
} process;

/* The child leads a process group, so Ctrl-C reaches it only through us. Nothing that it starts
 * outlives us. A program that cannot be started is STATUS_ENVIRONMENT. */
bool process_start(process *child, const process_spec *spec, failure *error);

/* Waits up to `seconds` (INFINITY is fine) or until we are interrupted; true once it has ended. */
bool process_wait(process *child, double seconds);

/* Sends SIGINT, waits `grace` seconds, then kills it and all that it started. Harmless once it has
 * ended. */
void process_stop(process *child, double grace);

/* The exit status, or 128 plus the signal that ended it. */
int process_exit_code(const process *child);

/* Starts, waits and stops. Running past `seconds`, or an interrupt, is a failure. */
bool process_run(const process_spec *spec, double seconds, int *exit_code, failure *error);

/* "signal 11 (SIGSEGV, Segmentation fault)" or "exit status 3", for the caller to free. */
char *describe_wait_status(int wait_status);

/* The line of a failed tool's messages that most likely says why, for the caller to free: the first
 * that names an error, or else the last. It is empty if there are none. */
char *telling_line(const char *messages);

/* Appends the last `most` bytes of what was written to a memfd or a file. */
void read_capture(int descriptor, size_t most, spar_text *text);
