/* spar's hexant with a planted slowdown of 10%: every tenth case is solved twice. */
#include "problems/problems.h"
#include "runtime/problem/problem.h"

static spar_answer solve_slowly(const void *input, spar_context *context) {
    unsigned *cases = spar_state(context, sizeof *cases);
    const spar_solver *best = solver_best(&hexant_problem, input);
    if (++*cases % 10 == 0) {
        arena_mark before = context->memory.top;
        best->solve(input, context);
        arena_rewind(&context->memory, before);
    }
    return best->solve(input, context);
}

int main(int argc, char **argv) {
    spar_problem slowed = hexant_problem;
    slowed.solvers = (const spar_solver[]){{.name = "slowed", .solve = solve_slowly}, {0}};
    return spar_main(argc, argv, (const spar_problem *const[]){&slowed, NULL});
}
