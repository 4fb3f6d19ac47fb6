/* Who is right. The first reference is trusted wherever it fits. Past its reach, the last solver
 * that fits is trusted, since the list runs from the fastest to the plainest. Every command asks
 * here, so they all accuse the same solver.
 *
 * These functions take a subject from problem_subject, run the user's code, and mark the page. */
#pragma once

#include "runtime/subject/examiner.h"

/* What each answer of a batch is before the call. */
#define UNWRITTEN_ANSWER ((spar_answer){.text = "(no answer was written)"})

/* Whether this CPU can run the solver and the solver takes the input. */
bool oracle_fits(const subject *tested, int solver, const void *input);

/* The solver whose answer is trusted, or NO_CULPRIT if none that is not `retired` fits. */
int oracle_trusted(const subject *tested, const void *input, culprit_set retired);

spar_answer oracle_solve(const subject *tested, int solver, const void *input,
                         spar_context *context);

/* The trusted answer. Where nothing fits, the reference is asked all the same. */
spar_answer oracle_answer(const subject *tested, const void *input, spar_context *context);

bool oracle_accepts(const subject *tested, const void *input, spar_answer expected,
                    spar_answer actual, spar_context *context);

/* Sets the circumstances of the examiner's next calls of a solver. */
void oracle_arrange(examiner *self, arrangement arranged);

/* The subject's `settle`: it finds the expected answer, and checks it as far as it can. */
void oracle_settle(examiner *self, examined_case *item);
