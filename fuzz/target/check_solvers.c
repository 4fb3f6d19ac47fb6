#include "fuzz/target/checks.h"

#include "fuzz/target/protocol.h"
#include "problem/problem.h"

enum {
    BATCH = 5,             /* fills the lanes of a vector once, and leaves a remainder */
    SIZES_FOR_FREE = 16,   /* beyond these a size has to be paid for... */
    BYTES_FOR_A_SIZE = 16, /* ...in length, so that the fuzzer's many short inputs stay quick */
    BYTES_TO_GO_FAR = 512, /* and so has an input beyond the reference */
};

static void check_answer(fuzz_run *run, const void *input, spar_answer expected, spar_answer actual,
                         const char *fault) {
    spar_context *context = &run->context;
    if (!answer_accepted(run->problem, input, expected, actual, context)) {
        run_fail(run, fault, answer_text(expected, context), answer_text(actual, context));
    }
}

static void check_batch(fuzz_run *run, const spar_solver *solver, const void *input,
                        spar_answer expected) {
    const void *converted = solver->convert ? solver->convert(input, &run->context) : input;
    const void *inputs[BATCH];
    spar_answer answers[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        inputs[i] = converted;
        answers[i] = (spar_answer){.text = "(no answer was written)"};
    }
    solver->solve_batch(inputs, BATCH, answers, &run->context);
    for (size_t i = 0; i < BATCH; i++) {
        check_answer(run, input, expected, answers[i], "its answer in a batch is wrong");
    }
}

static void check_relations(fuzz_run *run, const spar_solver *solver, const void *input,
                            spar_answer expected) {
    for (const spar_relation *each = run->problem->relations; each && each->name; each++) {
        const void *changed = each->apply(input, &run->context);
        if (changed && solver_fits(solver, changed)) {
            check_answer(run, input, expected, solver_run(solver, changed, &run->context),
                         spar_string(&run->context, "'%s' changes its answer", each->name).text);
        }
    }
}

void check_solvers(fuzz_run *run, const void *input, bool go_far) {
    const spar_problem *problem = run->problem;
    if (!problem_is_solvable(problem)) {
        return;
    }
    bool near = solver_fits(problem->references, input);
    const spar_solver *trusted = near ? problem->references : solver_best(problem, input);
    if (!near && (!go_far || trusted == problem->references)) {
        return;
    }
    run_enter_slow(run, trusted->name);
    spar_answer expected = solver_run(trusted, input, &run->context);
    if (!near) {
        check_relations(run, trusted, input, expected);
    }
    for (const spar_solver *solver = problem->solvers; solver && solver->name; solver++) {
        (near ? run_enter : run_enter_slow)(run, solver->name);
        if (solver == trusted || !solver_fits(solver, input)) {
            continue;
        }
        check_answer(run, input, expected, solver_run(solver, input, &run->context),
                     near ? "it differs from the reference" : "it differs from the first solver");
        if (solver->solve_batch) {
            check_batch(run, solver, input, expected);
        }
    }
}

static int choose_size(const spar_problem *problem, uint8_t choice, size_t length) {
    spar_sizes sizes = problem_sizes(problem);
    size_t choices = (size_t)(sizes.stretch - sizes.min) + 1;
    size_t step = choice % choices;
    size_t afforded = SIZES_FOR_FREE + length / BYTES_FOR_A_SIZE;
    return sizes.min + (int)(step < afforded ? step : step % afforded);
}

void check_generated(fuzz_run *run, const uint8_t *bytes, size_t length) {
    const spar_problem *problem = run->problem;
    if (length < DRAWS_HEADER || family_count(problem) == 0) {
        return;
    }
    run_reset(run);
    run_enter(run, STAGE_GENERATOR);
    const spar_family *family = &problem->families[bytes[DRAWS_FAMILY] % family_count(problem)];
    run->context.draws = draws_from_bytes(bytes + DRAWS_HEADER, length - DRAWS_HEADER);
    int size = choose_size(problem, bytes[DRAWS_SIZE], length);
    const void *input = family->generate(&run->context, size);
    if (run->trace) {
        run_print(run, input);
    }
    check_solvers(run, input, length >= BYTES_TO_GO_FAR);
}
