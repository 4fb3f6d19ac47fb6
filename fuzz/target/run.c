#include "fuzz/target/checks.h"

#include "base/files.h"
#include "fuzz/target/protocol.h"
#include "read/input.h"

#include <stdio.h>
#include <string.h>

static const uint64_t MOST_MEMORY = 1 << 30;

static void leave_trace(const fuzz_run *run, const char *name, const char *bytes, size_t length) {
    if (!run->trace) {
        return;
    }
    char *path = heap_format("%s/%s", run->trace, name);
    failure error;
    if (!file_replace(path, bytes, length, &error)) {
        fprintf(stderr, "spar: %s\n", error.message);
        _Exit(STATUS_USAGE);
    }
    free(path);
}

void run_reset(fuzz_run *run) {
    context_clear(&run->context);
    arena kept = run->context.memory;
    kept.limit = MOST_MEMORY;
    run->context.memory = (arena){0};
    context_free(&run->context);
    run->context = (spar_context){.memory = kept};
}

void run_free(fuzz_run *run) {
    context_free(&run->context);
    text_free(&run->printed);
    text_free(&run->reprinted);
}

void run_enter(fuzz_run *run, const char *stage) {
    run->stage = stage;
    leave_trace(run, TRACE_STAGE, stage, strlen(stage));
}

void run_enter_slow(fuzz_run *run, const char *stage) {
    leave_trace(run, TRACE_EXCUSED, stage, strlen(stage));
    run_enter(run, stage);
}

void run_print(fuzz_run *run, const void *input) {
    input_print(run->problem, input, &run->printed);
    leave_trace(run, TRACE_INPUT, text_string(&run->printed), run->printed.length);
}

void run_fail(const fuzz_run *run, const char *fault, const char *expected, const char *actual) {
    leave_trace(run, TRACE_EXPECTED, expected, strlen(expected));
    leave_trace(run, TRACE_ACTUAL, actual, strlen(actual));
    leave_trace(run, TRACE_FAULT, fault, strlen(fault));
    fprintf(stderr, "%s on %s: %s\nexpected: %s\nactual: %s\n", run->stage, run->problem->name,
            fault, expected, actual);
    abort();
}
