/* libFuzzer ends at its first crash. So under spar the first process only oversees: it forks one
 * libFuzzer after another, and stops an execution that takes too long. */
#include "fuzz/target/attempt.h"
#include "fuzz/target/comparisons.h"
#include "fuzz/target/edges.h"
#include "fuzz/target/engines.h"
#include "fuzz/target/foreign.h"
#include "fuzz/target/forks.h"
#include "fuzz/target/journal.h"
#include "fuzz/target/settings.h"
#include "fuzz/target/taster.h"
#include "fuzz/target/watch.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOOK_MS = 50,
    DYING_MS = 2000,
    MUTATING_MS = 10000,
    /* Starting again costs about as much as tasting so many inputs, besides those of the corpus. */
    RESTART_INPUTS = 2000,
};

static int run_one_by_hand(const uint8_t *bytes, size_t length) {
    attempt_begin(bytes, length);
    attempt_run(bytes, length);
    return 0;
}

/* After libFuzzer's own -close_fd_mask, a fork would write its sanitizer's report to a file. */
static void discard_output(void) {
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

/* libFuzzer starts with the empty input, which spar has tried. */
static int run_one(const uint8_t *bytes, size_t length) {
    static bool has_begun;
    if (!has_begun) {
        watch_exits(); /* again, so as to come before libFuzzer's own handler */
        discard_output();
        has_begun = true;
    }
    if (length == 0) {
        return 0;
    }
    attempt_begin(bytes, length);
    if (taster_approves()) {
        attempt_run(bytes, length);
    } else {
        journal_drop_last();
        edges_forget();
    }
    return 0;
}

static int drive(target_start *start, int (*run)(const uint8_t *, size_t)) {
    start->initialize(start);
    comparisons_tell(TELL_LIBFUZZER);
    return LLVMFuzzerRunDriver(&start->argc, &start->argv, run);
}

/* A seed of 0 would have libFuzzer draw one. */
static _Noreturn void live(target_start *start, uint64_t life) {
    die_with_parent();
    setpgid(0, 0);
    journal_clear();
    taster_hire(life > 0 ? RESTART_INPUTS + 2 * settings()->corpus_size : 0);
    char **words = heap_zeroed((size_t)start->argc + 2, sizeof *words);
    memcpy(words, start->argv, (size_t)start->argc * sizeof *words);
    words[start->argc++] =
        heap_format("-seed=%" PRIu64, 1 + seed_for(settings()->seed, life) % INT32_MAX);
    start->argv = words;
    _Exit(drive(start, run_one));
}

/* Returns once it has died. `before` is the count of inputs as it started. A slow machine can only
 * make this stop a sound input, which is then replayed under the work clock. */
static int oversee(pid_t fuzzer, uint64_t before, const sigset_t *deaths) {
    int status = 0;
    uint64_t waited = 0;
    for (uint64_t watched = before; waitpid(fuzzer, &status, WNOHANG) == 0;) {
        sigtimedwait(deaths, NULL, &(struct timespec){.tv_nsec = LOOK_MS * 1000000L});
        uint64_t latest = attempt_vitals->begun;
        waited = latest == watched && latest != before ? waited + LOOK_MS : 0;
        watched = latest;
        uint64_t patience = settings()->patience_ms;
        bool is_in_attempt = attempt_vitals->stage == IN_ATTEMPT;
        if (waited >= patience + (is_in_attempt ? DYING_MS : MUTATING_MS)) {
            kill(-fuzzer, SIGKILL);
        } else if (waited >= patience && is_in_attempt) {
            kill(-fuzzer, HANG_SIGNAL);
        }
    }
    kill(-fuzzer, SIGKILL); /* whatever it has started */
    return status;
}

static int fuzz_for_ever(target_start *start) {
    sigset_t deaths;
    sigemptyset(&deaths);
    sigaddset(&deaths, SIGCHLD);
    die_with_parent();
    for (uint64_t life = 0;; life++) {
        uint64_t begun = attempt_vitals->begun;
        sigprocmask(SIG_UNBLOCK, &deaths, NULL);
        pid_t fuzzer = fork();
        if (fuzzer == 0) {
            live(start, life);
        }
        sigprocmask(SIG_BLOCK, &deaths, NULL);
        int status = fuzzer > 0 ? oversee(fuzzer, begun, &deaths) : 0;
        if (attempt_vitals->begun == begun) {
            fprintf(stderr, "it ended before its first input, with wait status %d\n", status);
            return STATUS_ENVIRONMENT;
        }
        settings()->counters->mutator_deaths += attempt_vitals->stage == BETWEEN_ATTEMPTS;
        attempt_account_for_death();
    }
}

int run_under_libfuzzer(target_start *start) {
    return settings()->suspects ? fuzz_for_ever(start) : drive(start, run_one_by_hand);
}
