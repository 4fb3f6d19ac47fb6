/* Where a fuzz target starts, and what AFL++ or libFuzzer calls for each input. */
#include "fuzz/target/byte_mutations.h"
#include "fuzz/target/execution.h"
#include "fuzz/target/foreign.h"
#include "fuzz/target/hang_cutoff.h"
#include "fuzz/target/harness.h"
#include "fuzz/target/heap_watch.h"
#include "fuzz/target/mutation_server.h"
#include "fuzz/target/parser_leaks.h"
#include "fuzz/target/settings.h"
#include "fuzz/target/suspects.h"
#include "fuzz/target/watch.h"
#include "runtime/kernel/registry.h"
#include "runtime/problem/problem.h"
#include "runtime/serve.h"
#include "runtime/subject/probe_server.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

/* NOLINTNEXTLINE(readability-redundant-declaration): a program of kernel tests has none */
extern const spar_problem *const spar_problems[] OPTIONAL;
extern const char spar_fuzz_tokens[] OPTIONAL; /* made by instrument.sh */

int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*run_one)(const uint8_t *, size_t));

/* The fuzzers' interface has no other way to carry anything from one call to the next. */
static subject tested;
static bool is_harness;
static case_form form = CASE_BYTES;
static examiner judge;

static subject *find_subject(subject *const *subjects, const char *choice, failure *error) {
    const char *kind = strchr(choice, '/');
    if (!kind || (strcmp(kind, "/parser") != 0 && strcmp(kind, "/solver") != 0)) {
        failure_set(error, STATUS_USAGE, "expected PROBLEM/parser or PROBLEM/solver, found '%s'",
                    choice);
        return NULL;
    }
    form = strcmp(kind, "/parser") == 0 ? CASE_BYTES : CASE_DRAWS;
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)(kind - choice), choice);
    return subject_find(subjects, name, error);
}

static bool choose_subject(failure *error) {
    const char *choice = getenv(TARGET_VARIABLE);
    subject *const *subjects = program_subjects(spar_problems);
    is_harness = choice ? strcmp(choice, HARNESS_TARGET) == 0 : !subjects[0];
    if (is_harness) {
        tested = harness_subject();
        return harness_is_linked() ||
               FAIL(error, STATUS_USAGE, "the program has no LLVMFuzzerTestOneInput");
    }
    subject *chosen = choice ? find_subject(subjects, choice, error) : subjects[0];
    if (!chosen) {
        return false;
    }
    if (!chosen->problem) {
        kernel_set_bounds(chosen, kernel_find_bounds(chosen));
        form = CASE_DRAWS;
    }
    tested = *chosen;
    if (settings()->looks_for_leaks && getenv(SERVE_VARIABLE)) {
        add_leak_check(&tested);
    }
    return true;
}

/* Where LeakSanitizer cannot work, as under a debugger, it dies here and not on some input. */
static _Noreturn void describe(void) {
    leaks_report();
    printf("\n%s%s", LLVMFuzzerCustomMutator ? MUTATOR_FACT "\n" : "",
           spar_fuzz_tokens ? spar_fuzz_tokens : "");
    _Exit(fflush(stdout) == 0 ? STATUS_OK : STATUS_ENVIRONMENT);
}

/* AFL++'s fork server leaves the process group, and its children wait stopped between inputs. If
 * afl-fuzz were killed, nothing else would end them. */
static void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* What AFL++'s later drivers do themselves. The first edge only says that the target ran. */
static void forget_edges(void) {
    if (&__afl_area_ptr) {
        memset(__afl_area_ptr, 0, __afl_map_size);
        __afl_area_ptr[0] = 1;
    }
}

/* AFL++ takes it for an input that found nothing, and forks another process. */
static void abandon_execution(void) {
    forget_edges();
    _Exit(STATUS_OK);
}

static void pass_on(watch_outcome outcome, const uint8_t *bytes, size_t length) {
    if (!settings()->suspects) {
        if (outcome.was_undefined) {
            abort();
        }
        return;
    }
    if ((outcome.kept_memory && suspects_path_is_new()) || outcome.was_undefined) {
        suspects_add(bytes, length);
    }
    if (heap_is_bloated()) {
        _Exit(STATUS_OK); /* AFL++ forks another, without what has leaked so far */
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): see foreign.h */
int __wrap_main(int argc, char **argv);
int __wrap_LLVMFuzzerInitialize(const int *argc, char **const *argv);
int __wrap_LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t __wrap_LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);

/* A main among the user's sources is never called. */
int __wrap_main(int argc, char **argv) {
    if (getenv(DESCRIBE_VARIABLE)) {
        describe();
    }
    failure error;
    if (!choose_subject(&error)) {
        fprintf(stderr, TARGET_VARIABLE ": %s\n", error.message);
        return (int)error.status;
    }
    if (is_harness) {
        harness_initialize(&argc, &argv);
    }
    if (getenv(SERVE_VARIABLE) && getenv(MUTATOR_TOKENS_VARIABLE)) {
        mutations_load_tokens(getenv(MUTATOR_TOKENS_VARIABLE));
        serve_if_asked(serve_mutations, NULL);
    }
    suspects_start();
    hang_cutoff_start(abandon_execution);
    watch_start();
    heap_watch_start(is_harness);
    serve_if_asked(probe_serve, &tested);
    die_with_parent();
    pthread_atfork(NULL, NULL, die_with_parent);
    return LLVMFuzzerRunDriver(&argc, &argv, __wrap_LLVMFuzzerTestOneInput);
}

/* The driver calls this, after main has called the user's. */
int __wrap_LLVMFuzzerInitialize(const int *argc, char **const *argv) {
    (void)argc, (void)argv;
    return 0;
}

int __wrap_LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    /* AFL++ warms each process up with this. If it showed a fault, every input would seem to. */
    static const char warm_up[] = {'#', '#', 'S', 'I'};
    if (length == sizeof warm_up && memcmp(bytes, warm_up, length) == 0) {
        return 0;
    }
    atomic_fetch_add_explicit(&settings()->counters->executions, 1, memory_order_relaxed);
    watch_begin();
    hang_cutoff_begin();
    bool is_rejected = is_harness && spar_fuzz_call_harness(bytes, length) == INPUT_REJECTED;
    if (!is_harness) {
        execute(&judge, &tested, form, settings()->memory, bytes, length);
    }
    hang_cutoff_end();
    pass_on(watch_end(), bytes, length);
    if (is_rejected) {
        forget_edges();
    }
    return 0;
}

size_t __wrap_LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room) {
    return mutate_bytes(bytes, length, room);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */
