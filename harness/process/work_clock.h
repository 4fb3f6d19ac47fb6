/* The one clock by which anything is said to hang. It counts CPU time over all threads, and time
 * during which all of them are blocked. Waiting for a CPU is not counted, so a busy machine raises
 * no false alarm. */
#pragma once

#include "process/descendants.h"

typedef struct work_clock {
    double looked_at; /* on clock_seconds */
    double cpu, blocked;
} work_clock;

static inline void work_clock_advance(work_clock *clock, const tree_usage *usage, double now) {
    /* After a longer gap the watcher itself was stopped, as by Ctrl-Z, and saw nothing. */
    const double longest_gap = 0.25;
    double gap = now - clock->looked_at;
    clock->blocked += usage->runnable ? 0 : gap < longest_gap ? gap : longest_gap;
    clock->cpu = usage->seconds;
    clock->looked_at = now;
}
