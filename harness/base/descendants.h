/* Everything that this process has started, and what those have started in turn. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct tree_usage {
    double seconds; /* of CPU time */
    uint64_t resident;
    bool runnable; /* one of them is running, or waiting only for a CPU */
} tree_usage;

tree_usage descendants_usage(void);

/* Sends SIGKILL to this process's own children. In a subreaper their children then become its
 * own, so repeating this ends them all, even those that left the process group. */
void descendants_kill_children(void);
