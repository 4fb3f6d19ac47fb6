/* Has Callgrind dump the counts of each timed loop, in a program that knows nothing of Valgrind.
 * Valgrind wraps Google Benchmark's functions by their names, wherever they were linked. */
#include "bench/preload/loops.h"

#include "bench/preload/folder.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

#define WRAPPER_OF(method) I_WRAP_SONAME_FNNAME_ZU(Za, _ZN9benchmark5State##method##Ev)

/* A longer loop sees more of a corpus, but each tenfold step is worth less than the one before. So
 * 100 iterations may take this many instructions, 1,000 a fifth of that, and so on. */
#define BUDGET_OF_100 200e6
#define BUDGET_FALL 5
#define MOST_ITERATIONS 100000 /* even of a loop that does nothing */

/* How benchmark::State has begun since version 1.5. Its inline code reads these, so they are ABI.
 */
typedef struct state_head {
    int64_t left, batch_leftover, most;
} state_head;

_Thread_local bool is_paused;
static _Thread_local bool is_in_loop; /* starting and finishing one also resume and pause */
static int loops_dumped;

/* If it cannot be read, one so high that no longer loop follows. */
static double total_of_last_dump(void) {
    static const char heading[] = "totals: ";
    char name[64];
    char tail[64] = "";
    snprintf(name, sizeof name, DUMP_FILE ".%d.%d", (int)getpid(), loops_dumped);
    int dump = open_shared(name, O_RDONLY);
    bool is_read =
        lseek(dump, 1 - (off_t)sizeof tail, SEEK_END) >= 0 && read(dump, tail, sizeof tail - 1) > 0;
    close(dump);
    const char *total = is_read ? strstr(tail, heading) : NULL;
    return total ? strtod(total + strlen(heading), NULL) : BUDGET_OF_100;
}

/* It goes by the count and never by the clock, so one build always stops at the same loop. The
 * first never does, since it includes whatever is done on first use. */
static bool is_long_enough(int64_t iterations) {

    double budget = BUDGET_OF_100;
    for (int64_t length = 100; length <= iterations; length *= 10) {
        budget /= BUDGET_FALL;
    }
    return getenv(PRELOAD_ENDS_EARLY) && loops_dumped > 1 &&
           (iterations >= MOST_ITERATIONS || 10 * total_of_last_dump() > budget);
}

/* Out of line, so that the wrapper adds few instructions to the loop. */
__attribute__((noinline)) static void dump_loop(int64_t iterations) {
    char trigger[64];
    const char *job = getenv(PRELOAD_JOB);
    snprintf(trigger, sizeof trigger, LOOP_TRIGGER " %c %" PRId64, job ? *job : FIRST_JOB,
             iterations);
    CALLGRIND_DUMP_STATS_AT(trigger);
    loops_dumped++;
    if (is_long_enough(iterations)) {
        _exit(EXIT_SUCCESS);
    }
}

static void set_paused(bool pauses) {
    if (is_paused != pauses) {
        is_paused = pauses;
        CALLGRIND_TOGGLE_COLLECT;
    }
}

/* NOLINTBEGIN(readability-identifier-naming): Valgrind dictates these names. */
void WRAPPER_OF(16StartKeepRunning)(state_head *state);
void WRAPPER_OF(17FinishKeepRunning)(state_head *state);
void WRAPPER_OF(11PauseTiming)(state_head *state);
void WRAPPER_OF(12ResumeTiming)(state_head *state);

/* Until the first loop Valgrind only runs the program, which is several times as fast. */
void WRAPPER_OF(16StartKeepRunning)(state_head *state) {
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    CALL_FN_v_W(original, state);
    is_in_loop = true;
    CALLGRIND_START_INSTRUMENTATION;
    set_paused(false);
    CALLGRIND_ZERO_STATS;
}

void WRAPPER_OF(17FinishKeepRunning)(state_head *state) {
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    set_paused(true);
    is_in_loop = false;
    dump_loop(state->most + state->batch_leftover);
    CALL_FN_v_W(original, state);
}

void WRAPPER_OF(11PauseTiming)(state_head *state) {
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    set_paused(is_paused || is_in_loop);
    CALL_FN_v_W(original, state);
}

void WRAPPER_OF(12ResumeTiming)(state_head *state) {
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    CALL_FN_v_W(original, state);
    set_paused(is_paused && !is_in_loop);
}
/* NOLINTEND(readability-identifier-naming) */
