/* Notes where a program spends its time when it runs by itself. spar holds that to the instructions
 * that ran under Valgrind, which hides some of the CPU's features from the program. */
#include "bench/preload/folder.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

/* Few programs use it, and it does no harm to one that has reset its handlers. */
#define SAMPLE_SIGNAL SIGURG

enum {
    FIRST_INTERVAL_NS = 100 * 1000,
    SAMPLES_AT_ONE_INTERVAL = 256, /* which then doubles, so that a long run is covered too */
    MOST_SAMPLES = 13 * SAMPLES_AT_ONE_INTERVAL, /* the last interval is below a second */
};

static uintptr_t samples[MOST_SAMPLES];
static atomic_int taken;
static int saved;
static atomic_bool is_sampling;
static bool follows_clock;
static timer_t timer;
static pid_t timer_owner; /* a fork does not inherit it */

/* A timer of CPU time would tick only every few milliseconds. */
static void schedule_sample(void) {
    long interval = (long)FIRST_INTERVAL_NS << (taken / SAMPLES_AT_ONE_INTERVAL);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = interval}, NULL);
}

static uintptr_t instruction_pointer(const ucontext_t *context) {
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return context->uc_mcontext.pc;
#else
    (void)context;
    return 0;
#endif
}

static void take_sample(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    int kept_errno = errno;
    if (taken < MOST_SAMPLES) {
        schedule_sample();
        samples[taken] = instruction_pointer(context);
        taken += is_sampling;
    }
    errno = kept_errno;
}

static void start_sampling(void) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SAMPLE_SIGNAL};
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    if (timer_owner != getpid() && sigaction(SAMPLE_SIGNAL, &action, NULL) == 0 &&
        timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) {
        timer_owner = getpid();
        taken = 0;
        saved = 0;
        schedule_sample();
    }
    is_sampling = true;
}

static void save_sample(int file, uintptr_t address) {
    Dl_info info;
    struct link_map *object = NULL;
    char path[PATH_MAX];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    if (dladdr1((void *)address, &info, (void **)&object, RTLD_DL_LINKMAP) &&
        realpath(object->l_name[0] ? object->l_name : "/proc/self/exe", path)) {
        dprintf(file, "%" PRIxPTR " %s\n", address - object->l_addr, path);
    }
}

__attribute__((destructor)) static void stop_sampling(void) {
    is_sampling = false;
    if (saved < taken && timer_owner == getpid()) {
        int file = open_shared(SAMPLES_FILE, O_WRONLY | O_CREAT | O_APPEND);
        while (saved < taken) {
            save_sample(file, samples[saved++]);
        }
        close(file);
    }
}

__attribute__((constructor)) static void choose_when(void) {
    const char *when = getenv(PRELOAD_SAMPLES);
    follows_clock = when && strcmp(when, "loops") == 0;
    if (when && !follows_clock) {
        start_sampling();
    }
}

/* Google Benchmark reads a clock of CPU time just as it starts timing and as it stops, and hardly
 * anything else does. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int clock_gettime(clockid_t clock, struct timespec *now) {
    static int (*next)(clockid_t, struct timespec *);
    if (!next) {
        *(void **)&next = dlsym(RTLD_NEXT, "clock_gettime");
    }
    bool toggles =
        follows_clock && (clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID);
    bool starts = toggles && !is_sampling;
    if (starts) {
        start_sampling();
    }
    int outcome = next(clock, now);
    if (toggles && !starts) {
        stop_sampling();
    }
    return outcome;
}
