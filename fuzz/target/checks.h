/* What must hold for any bytes. A property that does not is reported, and the process aborts. */
#pragma once

#include "base/context.h"
#include "base/text.h"

/* Start from {.problem = ...}. Its memory is reused from one execution to the next. */
typedef struct fuzz_run {
    const spar_problem *problem;
    const char *trace; /* the folder of protocol.h, or NULL */
    const char *stage;
    spar_context context;
    spar_text printed, reprinted;
} fuzz_run;

/* The two targets. The first takes the bytes for a file, the second for a generator's choices. */
void check_parser(fuzz_run *run, const uint8_t *bytes, size_t length);
void check_generated(fuzz_run *run, const uint8_t *bytes, size_t length);

/* Holds every solver that fits to the reference. Where that does not fit, and only if `go_far`,
 * holds them to each other and to the problem's relations. */
void check_solvers(fuzz_run *run, const void *input, bool go_far);

/* Forgets the last execution, solvers' state included, so that every finding replays alone. */
void run_reset(fuzz_run *run);
void run_free(fuzz_run *run);

void run_enter(fuzz_run *run, const char *stage);

/* Enters a stage that is not known to be quick, so that taking long is no hang. */
void run_enter_slow(fuzz_run *run, const char *stage);

/* Prints a valid input into `printed`. */
void run_print(fuzz_run *run, const void *input);

_Noreturn void run_fail(const fuzz_run *run, const char *fault, const char *expected,
                        const char *actual);
