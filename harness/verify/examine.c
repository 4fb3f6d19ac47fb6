#include "verify/examine.h"

#include "base/hash.h"
#include "base/machine.h"
#include "problem/problem.h"
#include "read/input.h"

#include <stdio.h>
#include <string.h>

enum {
    BATCH_BYTES = 1 << 16,
    /* A lone case goes to a batch solver this many times over, to fill a vector and leave a rest.
     */
    LONE_CASE_COPIES = 37,
};

void examiner_start(examiner *self, const round_plan *plan, board *shared, lane *own) {
    *self =
        (examiner){.plan = plan, .problem = plan->source->problem, .shared = shared, .lane = own};
    self->scratch.memory.limit = HALF_OF_AVAILABLE;
    for (const spar_solver *solver;
         (solver = problem_solver_at(self->problem, (size_t)self->solver_count));) {
        bool can_run =
            isa_available(solver->isa) && !(plan->retired & stage_bit(self->solver_count));
        self->solvers[self->solver_count++] = can_run ? solver : NULL;
    }
}

void examiner_free(examiner *self) {
    context_free(&self->held);
    context_free(&self->scratch);
    text_free(&self->text);
    text_free(&self->reprinted);
}

/* Only this thread writes its lane, so plain stores will do. */
static void enter(examiner *self, int stage, uint64_t first, uint64_t end) {
    lane *own = self->lane;
    atomic_store_explicit(&own->first, first, memory_order_relaxed);
    atomic_store_explicit(&own->end, end, memory_order_relaxed);
    atomic_store_explicit(&own->stage, stage, memory_order_relaxed);
    uint64_t steps = atomic_load_explicit(&own->steps, memory_order_relaxed);
    atomic_store_explicit(&own->steps, steps + 1, memory_order_relaxed);
}

static void record(examiner *self, int stage, const batch_case *item, const char *expected,
                   const char *actual, const char *note) {
    mismatch *known = &self->shared->mismatches[stage];
#pragma omp critical(mismatches)
    {
        if (known->count == 0 || item->length < known->length ||
            (item->length == known->length && item->number < known->number)) {
            known->number = item->number;
            known->length = item->length;
            known->with_answer_file = expected == item->stored_answer;
            snprintf(known->expected, sizeof known->expected, "%s", expected);
            snprintf(known->actual, sizeof known->actual, "%s", actual);
            snprintf(known->note, sizeof known->note, "%s", note);
        }
        known->count++;
    }
    if (self->plan->until_mismatch) {
        atomic_store(&self->shared->stop, true);
    }
}

static bool is_tested(const examiner *self, int stage) {
    return self->plan->tested & ~self->plan->retired & stage_bit(stage);
}

static bool takes(const spar_solver *solver, const void *input) {
    return solver && (!solver->fits || solver->fits(input));
}

/* Reading the printed input back runs the parser's own fast paths on every case. */
static void check_parser(examiner *self, const batch_case *item) {
    enter(self, STAGE_PARSER, item->number, item->number + 1);
    parse_error cause;
    const void *parsed = input_parse(self->problem, self->text.data, self->text.length,
                                     READ_TOLERANT, &self->scratch, &cause);
    if (parsed) {
        input_print(self->problem, parsed, &self->reprinted);
    }
    if (!parsed || !text_equal(&self->text, &self->reprinted)) {
        record(self, STAGE_PARSER, item, text_string(&self->text),
               parsed ? text_string(&self->reprinted) : cause.message,
               "the input does not survive being printed and parsed");
    }
    context_clear(&self->scratch);
}

/* The reference; past its reach the last solver that fits, which is the plainest. */
static int choose_trusted(const examiner *self, const void *input) {
    int stage = takes(self->solvers[0], input) ? 0 : self->solver_count - 1;
    while (stage > 0 && !takes(self->solvers[stage], input)) {
        stage--;
    }
    return stage > 0 || takes(self->solvers[0], input) ? stage : -1;
}

static void check_answer_file(examiner *self, batch_case *item) {
    spar_answer stored = {.text = item->stored_answer};
    item->checks |= 1U << CHECK_ANSWER_FILE;
    if (!answer_accepted(self->problem, item->input, stored, item->expected, &self->scratch)) {
        record(self, item->trusted, item, item->stored_answer,
               answer_text(item->expected, &self->scratch), "the expected answer is the file's");
    }
}

static void check_relations(examiner *self, batch_case *item) {
    const spar_solver *solver = self->solvers[item->trusted];
    for (const spar_relation *each = self->problem->relations; each && each->name; each++) {
        context_clear(&self->scratch);
        enter(self, STAGE_GENERATOR, item->number, item->number + 1);
        const void *image = each->apply(item->input, &self->scratch);
        if (!image || !takes(solver, image)) {
            continue;
        }
        enter(self, item->trusted, item->number, item->number + 1);
        spar_answer actual = solver_run(solver, image, &self->scratch);
        item->checks |= 1U << CHECK_RELATIONS;
        if (!answer_accepted(self->problem, item->input, item->expected, actual, &self->scratch)) {
            spar_answer note =
                spar_string(&self->scratch, "its answer changes when the input is %s", each->name);
            record(self, item->trusted, item, answer_text(item->expected, &self->scratch),
                   answer_text(actual, &self->scratch), note.text);
            return;
        }
    }
}

static void settle_expected(examiner *self, batch_case *item) {
    item->trusted = choose_trusted(self, item->input);
    if (item->trusted < 0) {
        return;
    }
    enter(self, item->trusted, item->number, item->number + 1);
    item->expected = solver_run(self->solvers[item->trusted], item->input, &self->scratch);
    if (item->expected.text) {
        item->expected = spar_string(&self->held, "%s", item->expected.text);
    }
    if (self->plan->one_by_one && self->plan->threads == 1) {
        snprintf(self->shared->last_expected, sizeof self->shared->last_expected, "%s",
                 answer_text(item->expected, &self->scratch));
    }
    self->ran |= stage_bit(item->trusted);
    if (item->stored_answer) {
        check_answer_file(self, item);
    }
    if (item->trusted > 0 && is_tested(self, item->trusted)) {
        check_relations(self, item);
    }
    context_clear(&self->scratch);
}

static uint64_t digest_of(uint64_t input_hash, spar_answer answer) {
    return answer.text ? hash_string(answer.text, input_hash)
                       : hash_bytes(&answer.number, sizeof answer.number, input_hash);
}

static void admit(examiner *self, uint64_t number, source_case fetched) {
    input_print(self->problem, fetched.input, &self->text);
    batch_case *item = &self->cases[self->count++];
    *item = (batch_case){number, self->text.length, fetched.input, fetched.answer, .trusted = -1};
    if (is_tested(self, STAGE_PARSER)) {
        check_parser(self, item);
    }
    settle_expected(self, item);
    uint64_t input_hash = hash_bytes(text_string(&self->text), self->text.length, 0);
    sketch_add(&self->shared->inputs, input_hash);
    self->checked.digest += digest_of(input_hash, item->expected);
    self->checked.cases++;
}

static void compare(examiner *self, int stage, batch_case *item, spar_answer actual) {
    item->checks |= 1U << (item->trusted == 0 ? CHECK_REFERENCE : CHECK_SOLVERS);
    if (answer_accepted(self->problem, item->input, item->expected, actual, &self->scratch)) {
        return;
    }
    const char *note = "";
    if (item->trusted > 0) {
        note = spar_string(&self->scratch,
                           "no reference reaches this far, so the expected answer "
                           "is that of %s, which may be the wrong one",
                           self->solvers[item->trusted]->name)
                   .text;
    }
    record(self, stage, item, answer_text(item->expected, &self->scratch),
           answer_text(actual, &self->scratch), note);
}

static void check_in_batch(examiner *self, int stage, batch_case *const *items, size_t count) {
    const spar_solver *solver = self->solvers[stage];
    const void *inputs[BATCH_CASES];
    spar_answer answers[BATCH_CASES];
    size_t calls = self->plan->one_by_one ? LONE_CASE_COPIES : count;
    enter(self, stage, items[0]->number, items[count - 1]->number + 1);
    for (size_t i = 0; i < calls; i++) {
        const void *input = items[i < count ? i : 0]->input;
        inputs[i] = solver->convert ? solver->convert(input, &self->scratch) : input;
        answers[i] = (spar_answer){.text = "(no answer was written)"};
    }
    solver->solve_batch(inputs, calls, answers, &self->scratch);
    for (size_t i = 0; i < calls; i++) {
        compare(self, stage, items[i < count ? i : 0], answers[i]);
    }
    context_clear(&self->scratch);
}

static void check_solver(examiner *self, int stage) {
    const spar_solver *solver = self->solvers[stage];
    batch_case *taken[BATCH_CASES];
    size_t count = 0;
    for (batch_case *item = self->cases; item < self->cases + self->count; item++) {
        enter(self, stage, item->number, item->number + 1);
        if (item->trusted >= 0 && item->trusted != stage && takes(solver, item->input)) {
            compare(self, stage, item, solver_run(solver, item->input, &self->scratch));
            context_clear(&self->scratch);
            taken[count++] = item;
        }
    }
    self->ran |= count > 0 ? stage_bit(stage) : 0;
    if (count > 0 && solver->solve_batch) {
        check_in_batch(self, stage, taken, count);
    }
}

static void finish_batch(examiner *self) {
    for (int stage = 1; stage < self->solver_count && self->count > 0; stage++) {
        if (self->solvers[stage] && is_tested(self, stage)) {
            check_solver(self, stage);
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        for (int kind = 0; kind < CHECK_KINDS; kind++) {
            self->checked.checks[kind] += self->cases[i].checks >> kind & 1;
        }
    }
    self->count = 0;
    context_clear(&self->held);
}

bool examine_range(examiner *self, uint64_t first, uint64_t end, failure *error) {
    size_t batch_cases = self->plan->one_by_one ? 1 : BATCH_CASES;
    for (uint64_t number = first; number < end; number++) {
        enter(self, STAGE_GENERATOR, number, number + 1);
        source_case fetched;
        if (!source_fetch(self->plan->source, number, &self->held, &fetched, error)) {
            return false;
        }
        if (fetched.input) {
            admit(self, number, fetched);
        }
        if (self->count == batch_cases || self->held.memory.top.handed_out > BATCH_BYTES) {
            finish_batch(self);
        }
    }
    finish_batch(self);
    enter(self, STAGE_IDLE, end, end);
    atomic_store_explicit(&self->lane->cases, self->checked.cases, memory_order_relaxed);
    return true;
}
