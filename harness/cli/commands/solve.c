#include "cli/command.h"

#include "base/machine.h"
#include "base/output/progress.h"
#include "runtime/problem/problem.h"
#include "runtime/read/input.h"

#include <stdio.h>
#include <string.h>

static void show_progress(void *line, uint64_t done, uint64_t total) {
    progress_update(line, done, total ? (double)done / (double)total : 0);
}

static bool print_answer(const spar_problem *problem, const spar_solver *solver, const void *input,
                         spar_context *context, failure *error) {
    /* A reference that "does not fit" may only be slow, so the first is always allowed to try. */
    if (solver != problem->references && !solver_fits(solver, input)) {
        return FAIL(error, STATUS_USAGE, "%s does not take this input; leave out --solver",
                    solver->name);
    }
    progress line = progress_start(problem->name, NULL);
    context->on_progress = show_progress;
    context->listener = &line;
    spar_answer answer = solver_run(solver, input, context);
    context->on_progress = NULL;
    context->listener = NULL;
    progress_clear(&line);
    puts(answer_text(answer, context));
    return true;
}

static exit_status run_solve(const invocation *call, failure *error) {
    const subject *named = subject_find(call->subjects, call->operands.items[0], error);
    if (!named || !subject_require_solvers(named, error)) {
        return error->status;
    }
    const spar_problem *problem = named->problem;
    const char *name = option_text(call, "solver", "best");
    const spar_solver *solver = NULL;
    if (strcmp(name, "best") != 0 && !(solver = solver_find(named, name, error))) {
        return error->status;
    }
    /* Asking the system for either default costs more than a small input, so both are put off. */
    spar_context context = {.memory.limit = option_integer(call, "memory", HALF_OF_AVAILABLE),
                            .threads = option_given(call, "jobs") ? option_jobs(call) : ALL_CPUS};
    const char *path = call->operands.items[1];
    parse_error cause;
    const void *input = input_load(problem, path, READ_TOLERANT, &context, &cause);
    if (!input) {
        failure_set_parse(error, path, &cause);
    }
    bool ok = input && print_answer(problem, solver ? solver : solver_best(problem, input), input,
                                    &context, error);
    context_free(&context);
    return ok ? STATUS_OK : error->status;
}

const command solve_command = {
    .name = "solve",
    .summary = "print the answer to one input, from FILE or standard input",
    .operands = "PROBLEM [FILE]",
    .min_operands = 1,
    .max_operands = 2,
    .example = "solve wallbreak maze.in",
    .options =
        (const option[]){
            {"solver", OPTION_TEXT, "NAME", "which solver (default: the fastest that fits)"},
            {"memory", OPTION_SIZE, "SIZE",
             "stop rather than use more (default: half of what is free)"},
            JOBS_OPTION,
            {0},
        },
    .run = run_solve,
};
