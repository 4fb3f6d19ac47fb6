/* The entry points that AFL++ and libFuzzer call. */
#include "fuzz/target/execution.h"
#include "fuzz/target/protocol.h"
#include "kernel/registry.h"
#include "problem/problem.h"
#include "problem/problem_subject.h"
#include "run/serve.h"
#include "subject/probe_server.h"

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

/* NOLINTNEXTLINE(readability-redundant-declaration): a program of kernel tests has none */
extern const spar_problem *const spar_problems[] __attribute__((weak));
extern const char spar_fuzz_tokens[]; /* made by instrument.sh */

/* The engines' interface has no other way to carry anything from one call to the next. */
static subject tested;
static case_form form = CASE_BYTES;
static examiner judge;
static bool is_executing;
static atomic_uint_least64_t *executions;

static const spar_problem *choose_target(const char *choice, failure *error) {
    const char *kind = strchr(choice, '/');
    if (!kind || (strcmp(kind, "/parser") != 0 && strcmp(kind, "/solver") != 0)) {
        failure_set(error, STATUS_USAGE, "expected PROBLEM/parser or PROBLEM/solver, found '%s'",
                    choice);
        return NULL;
    }
    form = strcmp(kind, "/parser") == 0 ? CASE_BYTES : CASE_DRAWS;
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)(kind - choice), choice);
    return problem_find(problems_with_kernels(spar_problems), name, error);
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

/* A fuzzer would take a callback's exit for the end of its loop. */
static void abort_if_executing(void) {
    if (is_executing) {
        abort();
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker's and the sanitizer's names */
_Noreturn void __real__exit(int status);
_Noreturn void __wrap__exit(int status);
const char *__asan_get_report_description(void) __attribute__((weak));
void __asan_on_error(void);

void __wrap__exit(int status) {
    abort_if_executing();
    __real__exit(status);
}

void __asan_on_error(void) {
    const char *kind = __asan_get_report_description();
    if (kind &&
        (strcmp(kind, "allocation-size-too-big") == 0 || strcmp(kind, "out-of-memory") == 0)) {
        status_note_shortage("the sanitizer refused an allocation");
    }
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    if (getenv(TOKENS_VARIABLE)) {
        exit(fputs(spar_fuzz_tokens, stdout) == EOF ? STATUS_ENVIRONMENT : STATUS_OK);
    }
    const char *choice = getenv(TARGET_VARIABLE);
    failure error = {.message = "the program has no problem and no kernel test"};
    const spar_problem *problem =
        choice ? choose_target(choice, &error) : problems_with_kernels(spar_problems)[0];
    if (!problem) {
        fprintf(stderr, TARGET_VARIABLE ": %s\n", error.message);
        exit(STATUS_USAGE);
    }
    if (is_kernel(problem)) {
        kernel_set_bounds(problem, kernel_find_bounds(problem));
        form = CASE_DRAWS;
    }
    tested = problem_subject(problem);
    serve_if_asked(probe_serve, &tested);
    atexit(abort_if_executing);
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
        is_executing = true;
        execute(&judge, &tested, form, bytes, length);
        is_executing = false;
    }
    return 0;
}
