/* A keeper is the small process that stands between spar and a tool. It adopts whatever the tool
 * leaves behind, so even a process that has left its group ends when spar does, however spar ends.
 *
 * It writes two things to `report`: an int, which is 0 or the errno that kept the tool from
 * starting; and, once the tool has ended, a tool_ending. Only base/process.c includes this. */
#pragma once

#include "process/process_spec.h"

#include <signal.h>

/* The keeper passes SIGINT on to the tool. On this one, it kills the tool and all that it started.
 */
#define KEEPER_KILL SIGUSR1

typedef struct tool_ending {
    int wait_status;
    process_usage usage;
} tool_ending;

typedef struct keeper_task {
    const process_spec *spec;
    char *const *settings; /* the whole environment */
    int streams[2];        /* standard output and error */
    size_t kept[2];        /* how much of the end of each is kept; 0 if it is not a capture */
    int report;
    pid_t parent;
} keeper_task;

/* For the child of a fork. */
_Noreturn void keeper_run(const keeper_task *task);
