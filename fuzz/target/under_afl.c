/* What AFL++'s own driver does, over its runtime. That knows its version's protocol. */
#include "fuzz/target/attempt.h"
#include "fuzz/target/comparisons.h"
#include "fuzz/target/edges.h"
#include "fuzz/target/engines.h"
#include "fuzz/target/foreign.h"
#include "fuzz/target/forks.h"
#include "fuzz/target/journal.h"

#include "base/files.h"

#include <stdio.h>
#include <unistd.h>

#define FORKS_FIRST_VARIABLE "SPAR_FUZZ_FORKS_FIRST"

/* AFL++'s tools look for these in the program's file. */
static const char *volatile signatures[] = {"##SIG_AFL_PERSISTENT##", "##SIG_AFL_DEFER_FORKSRV##"};

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): it asks for inputs in shared memory */
int __afl_sharedmem_fuzzing = 1;

bool is_under_afl(void) {
    return __afl_manual_init && getenv("__AFL_SHM_ID");
}

/* AFL++ keeps the first byte of its map for itself. */
static void hand_over_edges(void) {
    edges_copy(__afl_area_ptr + 1, __afl_map_size - 1);
}

static void run_one(const uint8_t *bytes, size_t length) {
    attempt_begin(bytes, length);
    edges_clear();
    comparisons_tell(__afl_cmp_map ? TELL_CMPLOG : TELL_NOBODY);
    attempt_run(bytes, length);
    comparisons_tell(TELL_NOBODY);
    hand_over_edges();
}

/* afl-showmap gives a single input on standard input. */
static int run_standard_input(void) {
    spar_text input = {0};
    failure error;
    if (!file_read("/dev/stdin", &input, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return (int)error.status;
    }
    run_one((const uint8_t *)text_string(&input), input.length);
    text_free(&input);
    return STATUS_OK;
}

/* Only trying shows whether the harness starts threads. If so, the program starts over, and each
 * process is initialised after its fork. */
static void initialize_unless_threaded(target_start *start) {
    char **argv = start->argv;
    start->initialize(start);
    if (has_several_threads() && setenv(FORKS_FIRST_VARIABLE, "1", 1) == 0) {
        execv(argv[0], argv);
    }
}

int run_under_afl(target_start *start) {
    bool forks_first = getenv(FORKS_FIRST_VARIABLE) != NULL;
    if (!forks_first) {
        initialize_unless_threaded(start);
    }
    (void)signatures[0];
    attempt_on_death = hand_over_edges;
    die_with_parent();
    __afl_manual_init();
    die_with_parent();
    if (forks_first) {
        start->initialize(start);
    }
    if (!__afl_fuzz_ptr) {
        return run_standard_input();
    }
    journal_clear();
    while (__afl_persistent_loop(UINT32_MAX)) {
        run_one(__afl_fuzz_ptr, *__afl_fuzz_len);
    }
    return STATUS_OK;
}
