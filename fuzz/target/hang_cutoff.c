#include "fuzz/target/hang_cutoff.h"

#include "base/heap.h"
#include "fuzz/target/settings.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

enum {
    /* About what the fork after a cut costs. Ticks that pass while the process waits for a CPU
     * arrive as one, so a busy machine cuts nothing short. */
    TICK_NANOSECONDS = 500 * 1000,
    SPARE_TICKS = 2,
    LONGEST_RUN_OF_CUTS = 256, /* so that the full waits cost no more than the cuts do */
    NOT_EXECUTING = -1,
};

/* It outlasts each process. */
typedef struct experience {
    int slowest_ticks;
    unsigned overruns;
} experience;

static experience *learned;
static void (*end_process)(void);
static volatile sig_atomic_t ticks = NOT_EXECUTING;
static volatile sig_atomic_t is_spared;
static pid_t ticking_in; /* a fork inherits no timer */

/* Ever fewer are spared: the first, the second, the fourth and so on. */
static bool spares_next(void) {
    unsigned number = ++learned->overruns;
    return (number & (number - 1)) == 0 || number % LONGEST_RUN_OF_CUTS == 0;
}

static void on_tick(int number) {
    (void)number;
    if (ticks == NOT_EXECUTING) {
        return;
    }
    ticks = ticks + 1;
    if (ticks > 2 * learned->slowest_ticks + SPARE_TICKS && !is_spared) {
        is_spared = spares_next();
        if (!is_spared) {
            end_process();
        }
    }
}

/* If there is no timer to be had, the fuzzer is only slower. */
static void start_ticking(void) {
    struct sigaction action = {.sa_handler = on_tick, .sa_flags = SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMAX};
    struct timespec tick = {.tv_nsec = TICK_NANOSECONDS};
    timer_t timer;
    if (sigaction(SIGRTMAX, &action, NULL) == 0 &&
        timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) {
        timer_settime(timer, 0, &(struct itimerspec){tick, tick}, NULL);
    }
    ticking_in = getpid();
}

void hang_cutoff_start(void (*give_up)(void)) {
    learned = shared_memory(sizeof *learned);
    end_process = give_up;
}

void hang_cutoff_begin(void) {
    bool knows_hang = settings()->counters->knows_hang && !settings()->serves_trials;
    if (knows_hang && ticking_in != getpid()) {
        start_ticking();
    }
    is_spared = false;
    ticks = knows_hang ? 0 : NOT_EXECUTING;
}

void hang_cutoff_end(void) {
    int taken = ticks;
    ticks = NOT_EXECUTING;
    if (is_spared && taken > learned->slowest_ticks) {
        learned->slowest_ticks = taken;
    }
}
