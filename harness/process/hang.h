/* Tells from a status page and the work clock when a callback has taken too long. */
#pragma once

#include "process/work_clock.h"
#include "runtime/status.h"

/* For one call of one callback, on the work clock. */
typedef struct time_limits {
    double seconds;         /* for code under test */
    double trusted_seconds; /* for references, generators and the like... */
    double trusted_blocked; /* ...of which they may be blocked for this long */
} time_limits;

/* The limits where the user has set only that for code under test. */
time_limits time_limits_for(double seconds);
/* The same limit for everything. */
time_limits time_limits_all(double seconds);

typedef struct thread_clock thread_clock;

typedef struct hang_watch {
    pid_t child;
    int threads;
    time_limits limits;
    work_clock clock;
    double next_look;
    double worked; /* by the whole child, since the first look */
    thread_clock *clocks;
    double exceeded; /* the limit that a thread was found to have passed */
} hang_watch;

hang_watch hang_watch_start(pid_t child, int threads, time_limits limits);
/* The slot of a thread that hangs, or -1. Call it often: it looks only when a look is due. */
int hang_watch_look(hang_watch *watch, const status_page *page);
void hang_watch_free(hang_watch *watch);
