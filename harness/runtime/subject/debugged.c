#include "runtime/subject/debugged.h"

#include "base/files.h"
#include "runtime/kernel/registry.h"
#include "runtime/subject/examiner.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* Time spent at a breakpoint must not cut the other arrangements short. */
static const double DEBUGGING_SECONDS = 24 * 3600;

static void (*volatile spar_debugged_entry)(void);

bool is_debugged(void) {
    return getenv(DEBUGGED_VARIABLE) != NULL;
}

static void stop_at_mismatch(void *tested, const mismatch *found) {
    mismatch_print(tested, found);
    raise(SIGTRAP);
}

/* A solver may have only a function for batches. */
static void stop_for_breakpoint(const subject *tested, int position) {
    const spar_solver *solver = subject_solver(tested, position);
    spar_debugged_entry = !tested->problem ? kernel_function(tested, position)
                          : solver->solve  ? (void (*)(void))solver->solve
                                           : (void (*)(void))solver->solve_batch;
    if (spar_debugged_entry) { /* a level has no function that is known ahead */
        raise(SIGTRAP);
    }
}

exit_status debugged_run(const subject *tested) {
    char *rest = getenv(DEBUGGED_VARIABLE);
    if (!rest) {
        return STATUS_USAGE;
    }
    test_case input = {(case_form)strtol(rest, &rest, 10)};
    int solver = (int)strtol(rest, &rest, 10);
    unsigned seconds = (unsigned)strtoul(rest, &rest, 10);
    failure error;
    if (!file_read(rest + 1, &input.text, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return error.status;
    }
    examination asked = {.tested = solver == NO_CULPRIT ? ~(culprit_set)0 : culprit_bit(solver),
                         .how = EXAMINE_THOROUGH,
                         .spare_seconds = DEBUGGING_SECONDS,
                         .is_replay = true};
    if (solver != NO_CULPRIT) {
        stop_for_breakpoint(tested, solver);
    }
    examiner *judge = heap_zeroed(1, sizeof *judge);
    examiner_start(judge, tested, &asked,
                   (examiner_listener){stop_at_mismatch, .data = (void *)tested});
    alarm(seconds);
    examiner_add(judge, 0, &input, NULL, NULL);
    examiner_free(judge);
    free(judge);
    case_free(&input);
    return STATUS_OK;
}
