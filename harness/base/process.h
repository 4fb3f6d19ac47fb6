/* Running a trusted tool: a compiler, a fuzzer, git, or spar itself. No shell is involved. */
#pragma once

#include "base/failure.h"
#include "base/text.h"

#include <sys/types.h>

typedef struct process_usage {
    double seconds;       /* from its start until its end was seen */
    double cpu_seconds;   /* with those of the children that it waited for */
    uint64_t peak_memory; /* the most that it, or one of those children, had resident */
} process_usage;

typedef struct process_spec {
    char *const *argv;        /* argv[0] is looked up on PATH */
    char *const *environment; /* NAME=VALUE settings to add, ended by NULL; optional */
    const char *folder;       /* where it runs; optional */
    /* Where standard output and error go, once it has ended. They may be the same text; where one
     * is NULL, that stream goes to our standard error. Standard input is empty. */
    spar_text *output, *errors;
    const char *scratch; /* a folder to remove if we are killed during process_run; optional */
    bool drops_output;   /* standard output goes nowhere, whatever `output` is */
    bool interrupts_all; /* SIGINT goes to all that it started, as make needs in order to tidy up */
    process_usage *usage; /* filled in by process_run; optional */
} process_spec;

typedef struct process {
    pid_t pid;
    bool running, interrupts_all;
    int wait_status; /* as waitpid gives it */
    double started;
    process_usage usage; /* once it has ended */
    spar_text *texts[2];
    int captures[2];
} process;

/* The child leads a process group, so Ctrl-C reaches it only through us. If we die, it is sent
 * SIGTERM. A program that cannot be started is STATUS_ENVIRONMENT. */
bool process_start(process *child, const process_spec *spec, failure *error);

/* Waits up to `seconds` (INFINITY is fine) or until we are interrupted; true once it has ended. */
bool process_wait(process *child, double seconds);

/* Sends SIGINT, waits `grace` seconds, then kills the whole group. Harmless once it has ended. */
void process_stop(process *child, double grace);

/* The exit status, or 128 plus the signal that ended it. */
int process_exit_code(const process *child);

/* Starts, waits and stops. Running past `seconds`, or an interrupt, is a failure. If we are
 * killed meanwhile, so is everything that the tool has started. */
bool process_run(const process_spec *spec, double seconds, int *exit_code, failure *error);

/* "signal 11 (SIGSEGV, Segmentation fault)" or "exit status 3", for the caller to free. */
char *describe_wait_status(int wait_status);

/* Appends the last `most` bytes of what was written to a memfd or a file. */
void read_capture(int descriptor, size_t most, spar_text *text);
