/* Looking things up in a problem's description, and calling its solvers. */
#pragma once

#include "base/context.h"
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

/* False for a problem that is only a parser. */
bool problem_is_solvable(const spar_problem *problem);

/* The same, as a usage error. */
bool problem_require_solvers(const spar_problem *problem, failure *error);

/* The sizes with their defaults filled in. */
spar_sizes problem_sizes(const spar_problem *problem);

size_t family_count(const spar_problem *problem);
size_t solver_count(const spar_solver *solvers); /* NULL is an empty list */

/* The references and then the solvers, as one list; NULL past its end. */
const spar_solver *problem_solver_at(const spar_problem *problem, size_t index);

/* Whether this CPU can run the solver and the solver takes the input. */
bool solver_fits(const spar_solver *solver, const void *input);

/* What `solve` uses: the first solver that fits, or else the first reference. */
const spar_solver *solver_best(const spar_problem *problem, const void *input);

/* Converts the input if the solver asks for that, and solves. */
spar_answer solver_run(const spar_solver *solver, const void *input, spar_context *context);

/* The answer as text, which lives as long as the case. */
const char *answer_text(spar_answer answer, spar_context *context);
