#include "process/hang.h"

#include "base/machine.h"

#include <stdlib.h>

/* A brute-force reference may be slow, but has no reason to sleep. */
static const double LEAST_TRUSTED_SECONDS = 60;
static const double LEAST_TRUSTED_BLOCKED = 5;
/* The kernel counts CPU time in ticks of this length, so looking more often shows nothing. */
static const double SHORTEST_INTERVAL = 0.01;
/* A look reads files for every thread. With this interval, looks take 1% of one CPU at most. */
static const double INTERVAL_PER_COST = 100;
static const double LONGEST_INTERVAL = 0.2;

struct thread_clock {
    uint64_t steps;
    double worked, blocked; /* since `steps` last moved */
};

static double greater(double a, double b) {
    return a > b ? a : b;
}

time_limits time_limits_for(double seconds) {
    return (time_limits){seconds, greater(seconds, LEAST_TRUSTED_SECONDS),
                         greater(seconds, LEAST_TRUSTED_BLOCKED)};
}

time_limits time_limits_all(double seconds) {
    return (time_limits){seconds, seconds, seconds};
}

hang_watch hang_watch_start(pid_t child, int threads, time_limits limits) {
    double now = clock_seconds();
    return (hang_watch){child, threads, limits, {now}, .next_look = now + SHORTEST_INTERVAL};
}

/* The limit that the thread has passed, or 0. */
static double limit_passed(const time_limits *limits, const status_slot *slot,
                           const thread_clock *clock) {
    bool trusted = atomic_load(&slot->trusted);
    double extra = atomic_load(&slot->extra_seconds);
    if (trusted && clock->blocked > limits->trusted_blocked + extra) {
        return limits->trusted_blocked;
    }
    double limit = trusted ? limits->trusted_seconds : limits->seconds;
    return clock->worked > limit + extra ? limit : 0;
}

/* Which thread a solver's own threads work for is unknown, so the busy ones share the CPU time. */
static int charge_threads(hang_watch *watch, const status_page *page, double cpu, double blocked) {
    int busy = 0;
    for (int i = 0; i < watch->threads; i++) {
        busy += atomic_load(&page->slots[i].running) != CALLBACK_NONE;
    }
    for (int i = 0; busy > 0 && i < watch->threads; i++) {
        const status_slot *slot = &page->slots[i];
        thread_clock *clock = &watch->clocks[i];
        uint64_t steps = atomic_load(&slot->steps);
        if (steps != clock->steps || atomic_load(&slot->running) == CALLBACK_NONE) {
            *clock = (thread_clock){steps};
            continue;
        }
        clock->worked += cpu / busy + blocked;
        clock->blocked += blocked;
        watch->exceeded = limit_passed(&watch->limits, slot, clock);
        if (watch->exceeded > 0 && atomic_load(&slot->steps) == steps) {
            return i;
        }
    }
    return -1;
}

int hang_watch_look(hang_watch *watch, const status_page *page) {
    double now = clock_seconds();
    if (now < watch->next_look) {
        return -1;
    }
    work_clock before = watch->clock;
    tree_usage usage = tree_usage_of(watch->child);
    work_clock_advance(&watch->clock, &usage, now);
    double interval = greater(SHORTEST_INTERVAL, INTERVAL_PER_COST * (clock_seconds() - now));
    watch->next_look = now + (interval < LONGEST_INTERVAL ? interval : LONGEST_INTERVAL);
    if (!watch->clocks) { /* the CPU time so far may be that of earlier requests */
        watch->clocks = heap_zeroed((size_t)watch->threads, sizeof *watch->clocks);
        before = watch->clock;
    }
    double cpu = greater(0, watch->clock.cpu - before.cpu);
    double blocked = watch->clock.blocked - before.blocked;
    watch->worked += cpu + blocked;
    return charge_threads(watch, page, cpu, blocked);
}

void hang_watch_free(hang_watch *watch) {
    free(watch->clocks);
}
