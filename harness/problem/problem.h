/* Looking things up in a problem's description, and calling its solvers. */
#pragma once

#include "base/answer.h"
#include "base/failure.h"
#include "subject/subject.h"

/* Each of these returns NULL, and suggests a name, if there is no such thing. */
const spar_problem *problem_find(const spar_problem *const *problems, const char *name,
                                 failure *error);
const spar_family *family_find(const subject *tested, const char *name, failure *error);
/* "reference" always names the first reference. One that this CPU cannot run is refused. */
const spar_solver *solver_find(const spar_problem *problem, const char *name, failure *error);

/* Refuses a description that lacks something it needs, and says what. */
bool problem_check(const spar_problem *problem, failure *error);

/* A subject that is put together at run time stands among the problems as one of these. Its
 * description has names, sizes and parse_built_problem, and no other callback. */
typedef struct built_problem {
    spar_problem description;
    const void *data;
    void (*set_methods)(subject *tested);
} built_problem;

const void *parse_built_problem(spar_reader *reader, spar_context *context);
bool problem_is_built(const spar_problem *problem);

/* False for a problem that is only a parser. */
bool problem_is_solvable(const spar_problem *problem);

/* A usage error unless it has solvers that answer a text, which a built problem has not. */
bool problem_require_solvers(const spar_problem *problem, failure *error);

/* The sizes with their defaults filled in. */
spar_sizes problem_sizes(const spar_problem *problem);

size_t family_count(const spar_problem *problem);
size_t solver_count(const spar_solver *solvers); /* NULL is an empty list */

/* The references and then the solvers, as one list; NULL past its end. */
const spar_solver *problem_solver_at(const spar_problem *problem, size_t index);

/* What the solver needs that this CPU lacks or SPAR_ISA rules out; NULL if it can run. */
const char *solver_lacks(const spar_solver *solver);
/* Whether this CPU can run the solver and the solver takes the input. */
bool solver_fits(const spar_solver *solver, const void *input);

/* What `solve` uses: the first solver that fits, or else the first reference. */
const spar_solver *solver_best(const spar_problem *problem, const void *input);

/* Converts the input if the solver asks for that, and solves. */
spar_answer solver_run(const spar_solver *solver, const void *input, spar_context *context);
