/* A process, everything that it has started, and what those have started in turn. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct tree_usage {
    double seconds; /* of CPU time */
    uint64_t resident;
    bool runnable; /* one of their threads is running, or waiting only for a CPU */
} tree_usage;

tree_usage tree_usage_of(pid_t root);
void tree_kill(pid_t root);

/* The same for all the children of this process. A subreaper adopts the orphans, so there this
 * reaches even those that left the process group. */
tree_usage descendants_usage(void);
void descendants_kill(void);
