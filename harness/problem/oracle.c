#include "problem/oracle.h"

#include "problem/problem.h"

#include <stdio.h>
#include <string.h>

static void enter_solver(const subject *tested, int solver) {
    status_enter_solver(solver, solver < tested->reference_count);
}

bool oracle_fits(const subject *tested, int solver, const void *input) {
    if (!(tested->runnable & culprit_bit(solver))) {
        return false;
    }
    bool (*fits)(const void *) = subject_solver(tested, solver)->fits;
    if (fits) {
        enter_solver(tested, solver);
    }
    return !fits || fits(input);
}

int oracle_trusted(const subject *tested, const void *input, culprit_set retired) {
    if (oracle_fits(tested, 0, input)) {
        return 0;
    }
    for (int solver = tested->solver_count - 1; solver > 0; solver--) {
        if (!(retired & culprit_bit(solver)) && oracle_fits(tested, solver, input)) {
            return solver;
        }
    }
    return NO_CULPRIT;
}

spar_answer oracle_solve(const subject *tested, int solver, const void *input,
                         spar_context *context) {
    enter_solver(tested, solver);
    return solver_run(subject_solver(tested, solver), input, context);
}

spar_answer oracle_answer(const subject *tested, const void *input, spar_context *context) {
    int trusted = oracle_trusted(tested, input, 0);
    return oracle_solve(tested, trusted == NO_CULPRIT ? 0 : trusted, input, context);
}

bool oracle_accepts(const subject *tested, const void *input, spar_answer expected,
                    spar_answer actual, spar_context *context) {
    if (!tested->accepts && !expected.text && !actual.text) {
        return expected.number == actual.number;
    }
    if (!tested->accepts) {
        return answers_equal(expected, actual, context);
    }
    const char *wanted = answer_text(expected, context);
    const char *given = answer_text(actual, context);
    /* A wild pointer in the answer is the solver's fault, so it is followed before the mark moves.
     */
    volatile size_t length = strlen(given);
    (void)length;
    status_enter(CALLBACK_ACCEPTS);
    return tested->accepts(tested->data, input, wanted, given);
}

static void check_answer_file(examiner *self, examined_case *item) {
    spar_answer stored = {.text = item->stored_answer};
    item->checks |= 1U << CHECK_ANSWER_FILE;
    if (!oracle_accepts(self->tested, item->input, stored, item->expected, &self->scratch)) {
        examiner_report(self, item,
                        (mismatch){item->trusted, item->stored_answer,
                                   answer_text(item->expected, &self->scratch),
                                   "the expected answer is the file's", .with_answer_file = true});
    }
}

static void check_relations(examiner *self, examined_case *item) {
    const spar_problem *problem = self->tested->data;
    spar_context *scratch = &self->scratch;
    for (const spar_relation *each = problem->relations; each && each->name; each++) {
        context_clear(scratch);
        status_enter(CALLBACK_RELATION);
        const void *image = each->apply(item->input, scratch);
        if (!image || !oracle_fits(self->tested, item->trusted, image)) {
            continue;
        }
        spar_answer actual = oracle_solve(self->tested, item->trusted, image, scratch);
        item->checks |= 1U << CHECK_RELATIONS;
        if (!oracle_accepts(self->tested, item->input, item->expected, actual, scratch)) {
            spar_answer note =
                spar_string(scratch, "the relation '%s' changes its answer", each->name);
            examiner_report(self, item,
                            (mismatch){item->trusted, answer_text(item->expected, scratch),
                                       answer_text(actual, scratch), note.text});
            return;
        }
    }
}

void oracle_settle(examiner *self, examined_case *item) {
    const subject *tested = self->tested;
    int trusted = oracle_trusted(tested, item->input, self->asked.retired);
    if (trusted == NO_CULPRIT || (trusted > 0 && self->asked.skips_unreferenced)) {
        return;
    }
    item->trusted = trusted;
    status_own->at.unreferenced = trusted > 0;
    item->expected = oracle_solve(tested, trusted, item->input, &self->scratch);
    if (item->expected.text) {
        item->expected = answer_keep(item->expected, &self->held);
    }
    if (self->asked.is_replay) { /* it may yet die, and has to show what was due */
        snprintf(status_shared->expected, sizeof status_shared->expected, "%s",
                 answer_text(item->expected, &self->scratch));
    }
    self->ran |= culprit_bit(trusted);
    if (item->stored_answer) {
        check_answer_file(self, item);
    }
    if (trusted > 0 && examiner_tests(self, trusted)) {
        check_relations(self, item);
    }
    context_clear(&self->scratch);
}
