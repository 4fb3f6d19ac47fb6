/* Looking things up in a problem's description, and calling its solvers. */
#pragma once

#include "base/answer.h"
#include "base/failure.h"
#include "runtime/subject/subject.h"

/* Each of these returns NULL, and suggests a name, if there is no such thing. */
subject *subject_find(subject *const *subjects, const char *name, failure *error);
const spar_family *family_find(const subject *tested, const char *name, failure *error);
/* "reference" always names the first reference. One that this CPU cannot run is refused. */
const spar_solver *solver_find(const subject *tested, const char *name, failure *error);

/* Refuses a description that lacks something it needs, and says what. */
bool subject_check(const subject *tested, failure *error);

/* False for a problem that is only a parser. */
bool problem_is_solvable(const spar_problem *problem);

/* A usage error unless it has a parser, which a kernel test has not; or also solvers. */
bool subject_require_parser(const subject *tested, failure *error);
bool subject_require_solvers(const subject *tested, failure *error);

/* The lists are ended by an empty entry. */
void subject_set_solvers(subject *made, const spar_solver *references, const spar_solver *solvers);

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
