#include "fuzz/target/watch.h"

#include "base/failure.h"
#include "fuzz/target/foreign.h"
#include "fuzz/target/heap_watch.h"
#include "fuzz/target/settings.h"
#include "fuzz/target/suspects.h"
#include "runtime/status.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* Writing a report is no part of an input's time. */
static const double REPORTING_SECONDS = 30;

static atomic_bool is_executing, was_undefined;
static int64_t blocks_at_begin;

/* A fuzzer would take an exit for the end of its loop. Aborting also has the stack printed. The
 * name tells findings/fault_site.c that this frame is not the user's. */
static void spar_fuzz_refuse_exit(int status, void *unused) {
    (void)unused;
    if (is_executing) {
        fprintf(stderr, "it called exit(%d)\n", status);
        abort();
    }
}

/* A process that the code under test starts may end as it likes. */
static void stop_watching(void) {
    is_executing = false;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker's and the sanitizers' names */
_Noreturn void __real__exit(int status);
_Noreturn void __wrap__exit(int status);
void __asan_on_error(void);
void __ubsan_on_report(void);

void __wrap__exit(int status) {
    spar_fuzz_refuse_exit(status, NULL);
    __real__exit(status);
}

void __asan_on_error(void) {
    if (settings()->suspects) {
        abort(); /* nobody would read the report, and a known crash is met again and again */
    }
    status_allow_extra(REPORTING_SECONDS);
    const char *kind = __asan_get_report_description();
    if (kind &&
        (strcmp(kind, "allocation-size-too-big") == 0 || strcmp(kind, "out-of-memory") == 0)) {
        status_note_shortage("the sanitizer refused an allocation");
    }
}

void __ubsan_on_report(void) {
    const char *kind = NULL;
    const char *message = NULL;
    const char *file = NULL;
    unsigned line = 0;
    unsigned column = 0;
    char *address = NULL;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    uint64_t place = (uintptr_t)file ^ (uint64_t)line << 32 ^ (uint64_t)column << 52;
    if (is_executing && (!settings()->suspects || suspects_place_is_new(place))) {
        was_undefined = true;
    }
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

void watch_start(void) {
    if (on_exit(spar_fuzz_refuse_exit, NULL) != 0 ||
        pthread_atfork(NULL, NULL, stop_watching) != 0) {
        out_of_memory("no room for one more handler");
    }
}

void watch_begin(void) {
    blocks_at_begin = heap_blocks();
    atomic_store_explicit(&was_undefined, false, memory_order_relaxed);
    atomic_store_explicit(&is_executing, true, memory_order_relaxed);
}

watch_outcome watch_end(void) {
    atomic_store_explicit(&is_executing, false, memory_order_relaxed);
    return (watch_outcome){was_undefined,
                           settings()->looks_for_leaks && heap_blocks() > blocks_at_begin};
}

void watch_die_if_faulty(watch_outcome outcome) {
    bool leaks = outcome.kept_memory && leaks_report();
    if (leaks || outcome.was_undefined) {
        _Exit(STATUS_FINDING);
    }
}
