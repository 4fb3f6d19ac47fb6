/* The entry points that AFL++ and libFuzzer call. */
#include "fuzz/target/checks.h"
#include "fuzz/target/protocol.h"
#include "problem/problem.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

extern const char spar_fuzz_tokens[]; /* made by instrument.sh */

/* The engines' interface has no other way to carry anything from one call to the next. */
static fuzz_run run;
static void (*check)(fuzz_run *, const uint8_t *, size_t) = check_parser;
static atomic_uint_least64_t *executions;

static bool choose_target(const char *choice, failure *error) {
    const char *kind = strchr(choice, '/');
    if (!kind || (strcmp(kind, "/parser") != 0 && strcmp(kind, "/solver") != 0)) {
        return FAIL(error, STATUS_USAGE, "expected PROBLEM/parser or PROBLEM/solver, found '%s'",
                    choice);
    }
    check = strcmp(kind, "/parser") == 0 ? check_parser : check_generated;
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)(kind - choice), choice);
    run.problem = problem_find(spar_problems, name, error);
    return run.problem != NULL;
}

/* AFL++'s fork server leaves the process group, and its children wait stopped between inputs. If
 * afl-fuzz were killed, nothing else would end them. */
static void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static atomic_uint_least64_t *map_counter(const char *descriptor) {
    if (!descriptor) {
        return NULL;
    }
    void *shared = mmap(NULL, sizeof *executions, PROT_READ | PROT_WRITE, MAP_SHARED,
                        (int)strtol(descriptor, NULL, 10), 0);
    return shared == MAP_FAILED ? NULL : shared;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    if (getenv(TOKENS_VARIABLE)) {
        exit(fputs(spar_fuzz_tokens, stdout) == EOF ? STATUS_ENVIRONMENT : STATUS_OK);
    }
    run = (fuzz_run){.problem = spar_problems[0], .trace = getenv(TRACE_VARIABLE)};
    const char *choice = getenv(TARGET_VARIABLE);
    failure error;
    if (choice && !choose_target(choice, &error)) {
        fprintf(stderr, TARGET_VARIABLE ": %s\n", error.message);
        exit(STATUS_USAGE);
    }
    executions = map_counter(getenv(COUNTER_VARIABLE));
    die_with_parent();
    pthread_atfork(NULL, NULL, die_with_parent);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    if (executions) {
        atomic_fetch_add_explicit(executions, 1, memory_order_relaxed);
    }
    /* AFL++ warms each process up with this. If it showed a fault, every input would seem to. */
    static const char warm_up[] = {'#', '#', 'S', 'I'};
    if (length != sizeof warm_up || memcmp(bytes, warm_up, length) != 0) {
        check(&run, bytes, length);
    }
    return 0;
}
