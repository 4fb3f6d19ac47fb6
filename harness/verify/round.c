#include "verify/round.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/process.h"
#include "base/units.h"
#include "problem/problem.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MILLISECONDS = 4,
    MOST_PRINTED = 1 << 24,
    MOST_QUOTED = 4000,
};

static const double TRUSTED_TIME_LIMIT = 60; /* at least, for references and generators */
static const double INTERRUPT_GRACE = 1;
static const double LONGEST_TICK = 0.25; /* after a longer one, we were stopped, as by Ctrl-Z */

typedef struct lane_clock {
    uint64_t steps;
    double stuck_for;
} lane_clock;

/* What a solver prints must not end up in the results, and Ctrl-C is the supervisor's to handle. */
static _Noreturn void become_worker(const round_plan *plan, board *shared, int capture,
                                    pid_t supervisor) {
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_PRINTED, MOST_PRINTED});
    if (getppid() == supervisor && dup2(capture, STDOUT_FILENO) >= 0 &&
        dup2(capture, STDERR_FILENO) >= 0) {
        worker_run(plan, shared);
    }
    fflush(stdout);
    _exit(0);
}

static double limit_for(const round_plan *plan, int stage) {
    size_t references = solver_count(plan->source->problem->references);
    bool is_solver = stage >= (int)references && stage < MAX_SOLVERS;
    return is_solver || plan->time_limit > TRUSTED_TIME_LIMIT ? plan->time_limit
                                                              : TRUSTED_TIME_LIMIT;
}

static int stuck_lane(const round_plan *plan, const board *shared, lane_clock *clocks,
                      double tick) {
    for (int i = 0; i < plan->threads; i++) {
        uint64_t steps = atomic_load(&shared->lanes[i].steps);
        int stage = atomic_load(&shared->lanes[i].stage);
        if (steps != clocks[i].steps || steps == 0 || stage == STAGE_IDLE) {
            clocks[i] = (lane_clock){steps, 0};
            continue;
        }
        clocks[i].stuck_for += tick < LONGEST_TICK ? tick : LONGEST_TICK;
        if (clocks[i].stuck_for > limit_for(plan, stage)) {
            return i;
        }
    }
    return -1;
}

static uint64_t reached_by(const round_plan *plan, const board *shared) {
    uint64_t next = atomic_load(&shared->next);
    return next < plan->end ? next : plan->end;
}

static void report_progress(const round_plan *plan, const board *shared) {
    uint64_t cases = 0;
    for (int i = 0; i < plan->threads; i++) {
        cases += atomic_load(&shared->lanes[i].cases);
    }
    if (plan->watcher.tick) {
        plan->watcher.tick(plan->watcher.listener, cases, reached_by(plan, shared));
    }
}

/* Returns when the worker has closed `lifeline` by ending, or has to be killed. */
static void supervise(const round_plan *plan, round_outcome *outcome, int lifeline) {
    lane_clock *clocks = heap_zeroed((size_t)plan->threads, sizeof *clocks);
    double now = clock_seconds();
    double uninterrupted = now;
    while (poll(&(struct pollfd){lifeline, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0) {
        double before = now;
        now = clock_seconds();
        uninterrupted = interrupted() ? uninterrupted : now;
        if (now >= plan->deadline || interrupted()) {
            atomic_store(&outcome->board->stop, true);
        }
        int stuck = stuck_lane(plan, outcome->board, clocks, now - before);
        if (stuck >= 0) {
            outcome->ending = VERDICT_TIMEOUT;
            outcome->culprit = stuck;
        }
        if (stuck >= 0 || now - uninterrupted > INTERRUPT_GRACE) {
            break;
        }
        report_progress(plan, outcome->board);
    }
    free(clocks);
}

/* A crash takes every thread with it, so this is only a guess unless there was one. */
static int busiest_lane(const round_plan *plan, const board *shared) {
    for (int i = 0; i < plan->threads; i++) {
        int stage = atomic_load(&shared->lanes[i].stage);
        if (stage > 0 && stage < MAX_SOLVERS) {
            return i;
        }
    }
    return 0;
}

static void describe_ending(const round_plan *plan, round_outcome *outcome, int wait_status,
                            int capture) {
    const board *shared = outcome->board;
    if (outcome->ending == VERDICT_TIMEOUT) {
        double limit = limit_for(plan, atomic_load(&shared->lanes[outcome->culprit].stage));
        spar_printf(&outcome->detail, "no answer after %s\n", format_duration(limit).text);
    } else if (!shared->finished || wait_status != 0) {
        outcome->ending = VERDICT_CRASH;
        outcome->culprit = busiest_lane(plan, shared);
        char *cause = describe_wait_status(wait_status);
        spar_printf(&outcome->detail, "%s\n", cause);
        free(cause);
    }
    read_capture(capture, MOST_QUOTED, &outcome->detail);
    outcome->reached = reached_by(plan, shared);
}

static bool check_ending(const round_plan *plan, const round_outcome *outcome, failure *error) {
    const char *shortage = strstr(text_string(&outcome->detail), "spar: out of memory: ");
    if (outcome->board->error.status != STATUS_OK) {
        *error = outcome->board->error;
        return false;
    }
    if (outcome->ending == VERDICT_CRASH && interrupted()) {
        return FAIL(error, STATUS_INTERRUPTED, "interrupted");
    }
    return outcome->ending != VERDICT_CRASH || !shortage ||
           FAIL(error, STATUS_ENVIRONMENT, "%s: %.*s", plan->source->problem->name,
                (int)strcspn(shortage + 6, "\n"), shortage + 6);
}

static bool run_worker(const round_plan *plan, round_outcome *outcome, int capture,
                       failure *error) {
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0) {
        return FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot make a pipe");
    }
    fflush(stdout);
    pid_t supervisor = getpid();
    pid_t worker = fork();
    if (worker == 0) {
        become_worker(plan, outcome->board, capture, supervisor);
    }
    bool ok = worker > 0 || FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot start a worker process");
    close(lifeline[1]);
    if (ok) {
        int wait_status = 0;
        supervise(plan, outcome, lifeline[0]);
        kill(worker, SIGKILL); /* one that is already dying keeps its own status */
        TEMP_FAILURE_RETRY(waitpid(worker, &wait_status, 0));
        describe_ending(plan, outcome, wait_status, capture);
    }
    close(lifeline[0]);
    return ok && check_ending(plan, outcome, error);
}

bool round_run(const round_plan *plan, round_outcome *outcome, failure *error) {
    *outcome = (round_outcome){.board_bytes = sizeof(board) + (size_t)plan->threads * sizeof(lane)};
    void *shared =
        mmap(NULL, outcome->board_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    outcome->board = heap_checked(shared == MAP_FAILED ? NULL : shared);
    atomic_store(&outcome->board->next, plan->first);
    for (int i = 0; i < plan->threads; i++) {
        atomic_store(&outcome->board->lanes[i].stage, STAGE_IDLE);
    }
    int capture = memfd_create("spar-worker", MFD_CLOEXEC);
    if (capture < 0) {
        return FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot capture a worker's output");
    }
    bool ok = run_worker(plan, outcome, capture, error);
    close(capture);
    return ok;
}

void round_outcome_free(round_outcome *outcome) {
    if (outcome->board) {
        munmap(outcome->board, outcome->board_bytes);
    }
    text_free(&outcome->detail);
    *outcome = (round_outcome){0};
}
