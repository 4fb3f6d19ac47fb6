#include "runtime/problem/oracle.h"

#include "base/machine.h"
#include "runtime/problem/problem.h"
#include "runtime/subject/arrangements.h"

#include <stdio.h>
#include <string.h>

/* In a deep examination, a call may take so many times what the problem expects, which is enough
 * for a slow CPU or a sanitizer, and so many times what the trusted solver took. */
static const double EXPECTED_SLACK = 10, TRUSTED_SLACK = 4;
/* A deep examination calls each solver several times, which would take minutes past this. */
static const double LONGEST_REPEATED_SECONDS = 10;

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

/* False if one of the problem's own checks finds the answer wrong. */
static bool pass_own_checks(examiner *self, examined_case *item) {
    const spar_check *checks = self->tested->checks;
    const char *answer = answer_text(item->expected, &self->held);
    spar_text due = {0};
    spar_opinion is_right = SPAR_CANNOT_TELL;
    for (int i = 0; checks && checks[i].name && is_right == SPAR_CANNOT_TELL; i++) {
        context_clear(&self->scratch);
        text_truncate(&due, 0);
        status_enter(CALLBACK_CHECK);
        is_right = checks[i].is_right(item->input, answer, &due, &self->scratch);
        item->own_check = i;
    }
    item->checks |= is_right == SPAR_CANNOT_TELL ? 0 : 1U << CHECK_OWN;
    if (is_right == SPAR_NO) {
        spar_answer note =
            spar_string(&self->scratch, "it was checked against %s", checks[item->own_check].name);
        examiner_report(self, item,
                        (mismatch){item->trusted, text_string(&due), answer, note.text});
    }
    text_free(&due);
    return is_right != SPAR_NO;
}

/* No solver is held to an answer that is known to be wrong. */
static void check_unreferenced(examiner *self, examined_case *item) {
    if (self->asked.is_deep && !pass_own_checks(self, item)) {
        item->trusted = NO_CULPRIT;
    } else if (!item->is_too_slow_to_repeat) {
        check_relations(self, item);
    }
}

static int first_tested_solver(const examiner *self, const void *input) {
    for (int solver = self->tested->reference_count; solver < self->tested->solver_count;
         solver++) {
        if (examiner_tests(self, solver) && oracle_fits(self->tested, solver, input)) {
            return solver;
        }
    }
    return NO_CULPRIT;
}

static void plan_deep_case(examiner *self, examined_case *item) {
    const spar_problem *problem = self->tested->data;
    status_enter(CALLBACK_CHECK);
    double seconds = problem->expected_seconds ? problem->expected_seconds(item->input) : 0;
    item->extra_seconds = EXPECTED_SLACK * seconds;
    item->is_too_slow_to_repeat = item->trusted > 0 && seconds > LONGEST_REPEATED_SECONDS;
    if (item->is_too_slow_to_repeat) {
        item->trusted = first_tested_solver(self, item->input);
    }
}

/* A solver that runs only once runs as it does under `solve`, with threads. The reference gets no
 * poison, since it often reserves far more than it touches. */
static spar_answer solve_deeply(examiner *self, examined_case *item) {
    bool has_threads = item->is_too_slow_to_repeat;
    self->scratch.memory.poisoned_bytes = item->trusted > 0 ? DEEPLY_POISONED_BYTES : 0;
    oracle_arrange(
        self, (arrangement){.poison = poisons[0], .threads = has_threads ? thread_counts[0] : 0});
    status_allow_extra(item->extra_seconds);
    double started = clock_seconds();
    spar_answer answer = oracle_solve(self->tested, item->trusted, item->input, &self->scratch);
    item->extra_seconds += TRUSTED_SLACK * (clock_seconds() - started);
    status_allow_extra(item->extra_seconds);
    item->checks |= has_threads && self->scratch.asked_for_threads ? 1U << CHECK_THREADS : 0;
    return answer;
}

void oracle_arrange(examiner *self, arrangement arranged) {
    status_own->at.arranged = arranged;
    self->scratch.memory.poison = arranged.poison;
    self->scratch.threads = arranged.threads;
    atomic_store_explicit(&self->scratch.asked_for_threads, false, memory_order_relaxed);
    if (self->asked.is_replay) {
        scrub_memory(arranged.poison);
    }
}

void oracle_settle(examiner *self, examined_case *item) {
    const subject *tested = self->tested;
    item->trusted = oracle_trusted(tested, item->input, self->asked.retired);
    if (self->asked.is_deep) {
        plan_deep_case(self, item);
    }
    int trusted = item->trusted;
    if (trusted == NO_CULPRIT || (trusted > 0 && self->asked.skips_unreferenced)) {
        item->trusted = NO_CULPRIT;
        return;
    }
    status_own->at.unreferenced = trusted > 0;
    item->expected = self->asked.is_deep
                         ? solve_deeply(self, item)
                         : oracle_solve(tested, trusted, item->input, &self->scratch);
    if (item->expected.text) {
        item->expected = answer_keep(item->expected, &self->held);
    }
    if (self->asked.is_replay) { /* it may yet die, and has to show what was due */
        status_note_expected(answer_text(item->expected, &self->scratch));
    }
    examiner_remark(self, REMARK_RAN, trusted);
    if (item->stored_answer) {
        check_answer_file(self, item);
    }
    if (trusted > 0 && examiner_tests(self, trusted)) {
        check_unreferenced(self, item);
    }
    context_clear(&self->scratch);
}
