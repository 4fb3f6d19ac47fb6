#include "bench/row.h"

#include "base/machine.h"
#include "problem/oracle.h"
#include "problem/problem.h"
#include "subject/arrangements.h"

#include <stdio.h>

/* A second check of a row is worth this much, a small part of the time that the row is given. */
static const double POISONED_SECONDS = 0.02;

static size_t batch_at(const row_share *share, size_t first) {
    return share->count - first < LARGEST_BATCH ? share->count - first : LARGEST_BATCH;
}

static void enter_share(timed_row *row, const row_share *share) {
    row->context.solver = share->solver;
    status_enter_solver(share->position, share->position < row->job->tested->reference_count);
}

static void run_singly(timed_row *row, const row_share *share, uint64_t passes) {
    spar_answer (*solve)(const void *, spar_context *) = share->solver->solve;
    const void *const *end = share->inputs + share->count;
    while (passes-- > 0) {
        for (const void *const *input = share->inputs; input < end; input++) {
            solve(*input, &row->context);
            row_rewind(row);
        }
    }
}

static void run_in_batches(timed_row *row, const row_share *share, uint64_t passes) {
    spar_answer answers[LARGEST_BATCH];
    while (passes-- > 0) {
        for (size_t first = 0; first < share->count; first += LARGEST_BATCH) {
            share->solver->solve_batch(share->inputs + first, batch_at(share, first), answers,
                                       &row->context);
            row_rewind(row);
        }
    }
}

static void run_solver(void *data, uint64_t passes) {
    timed_row *row = data;
    timing_announce(row->job, 0, passes * row->cases + 1);
    for (const row_share *share = row->shares; share < row->shares + row->share_count; share++) {
        enter_share(row, share);
        (share->solver->solve_batch ? run_in_batches : run_singly)(row, share, passes);
    }
}

static row_share *share_of(timed_row *row, int position) {
    for (size_t i = 0; i < row->share_count; i++) {
        if (row->shares[i].position == position) {
            return &row->shares[i];
        }
    }
    row->shares = heap_grow(row->shares, row->share_count, sizeof *row->shares);
    row->shares[row->share_count] =
        (row_share){subject_solver(row->job->tested, position), position,
                    heap_zeroed(row->set->solved, sizeof(void *)),
                    heap_zeroed(row->set->solved, sizeof(size_t))};
    return &row->shares[row->share_count++];
}

/* What `solve` would use; NO_CULPRIT if that may be one of the `barred`, whose `fits` is not asked.
 */
static int best_solver(const subject *tested, const void *input, culprit_set barred) {
    for (int position = tested->reference_count; position < tested->solver_count; position++) {
        if (barred & culprit_bit(position)) {
            return NO_CULPRIT;
        }
        if (oracle_fits(tested, position, input)) {
            return position;
        }
    }
    return 0;
}

/* False unless every input has a solver that takes it and is not known to be wrong. */
static bool deal_inputs(timed_row *row, const spar_solver *only) {
    const subject *tested = row->job->tested;
    int named = only ? culprit_find(tested, only->name) : NO_CULPRIT;
    if (row->job->barred & (only ? culprit_bit(named) : 0)) {
        return false;
    }
    for (size_t i = 0; i < row->set->solved; i++) {
        const void *input = row->set->parsed[i];
        timing_announce(row->job, i, 1);
        int position = only ? named : best_solver(tested, input, row->job->barred);
        if (position == NO_CULPRIT || !oracle_fits(tested, position, input)) {
            return false;
        }
        row_share *share = share_of(row, position);
        share->inputs[share->count] = input;
        share->positions[share->count++] = i;
    }
    return true;
}

static void convert_share(timed_row *row, row_share *share) {
    for (size_t i = 0; share->solver->convert && i < share->count; i++) {
        timing_announce(row->job, share->positions[i], 1);
        enter_share(row, share);
        share->inputs[i] = share->solver->convert(share->inputs[i], &row->context);
    }
}

static bool check_answer(timed_row *row, const row_share *share, size_t number,
                         spar_answer actual) {
    spar_answer expected = row->set->answers[number];
    spar_context *context = &row->context;
    const subject *tested = row->job->tested;
    enter_share(row, share);
    if (oracle_accepts(tested, row->set->parsed[number], expected, actual, context)) {
        return true;
    }
    spar_answer note = spar_string(context, "the expected answer is that of %s",
                                   culprit_name(tested, row->set->trusted[number]));
    return timing_report_wrong(
        row->job, &(mismatch){share->position, answer_text(expected, context),
                              answer_text(actual, context), note.text, .number = number});
}

/* Checks the very function that will be timed, on `count` inputs at once. */
static bool check_call(timed_row *row, const row_share *share, size_t first, size_t count) {
    spar_answer answers[LARGEST_BATCH];
    timing_announce(row->job, share->positions[first], count);
    status_own->at.unreferenced = row->set->trusted[share->positions[first]] > 0;
    enter_share(row, share);
    if (share->solver->solve_batch) {
        for (size_t i = 0; i < count; i++) {
            answers[i] = UNWRITTEN_ANSWER;
        }
        share->solver->solve_batch(share->inputs + first, count, answers, &row->context);
    } else {
        answers[0] = share->solver->solve(share->inputs[first], &row->context);
        count = 1;
    }
    for (size_t i = 0; i < count; i++) {
        if (!check_answer(row, share, share->positions[first + i], answers[i])) {
            return false;
        }
    }
    row_rewind(row);
    return true;
}

/* One at a time first, so that a crash is pinned on one input. */
static bool check_share(timed_row *row, const row_share *share) {
    bool right = true;
    double started = clock_seconds();
    for (size_t i = 0; right && i < share->count; i++) {
        right = check_call(row, share, i, 1);
    }
    row->pass_seconds += clock_seconds() - started;
    /* Again with poisoned memory, which would have spoilt that timing, unless it is slow. */
    row->context.memory.poisoned_bytes = POISONED_BYTES;
    row->context.memory.poison = poisons[0];
    double deadline = clock_seconds() + POISONED_SECONDS;
    for (size_t i = 0; right && row->pass_seconds < POISONED_SECONDS && i < share->count &&
                       clock_seconds() < deadline;
         i++) {
        right = check_call(row, share, i, 1);
    }
    bool batched = share->solver->solve_batch && share->count > 1;
    for (size_t first = 0; right && batched && first < share->count; first += LARGEST_BATCH) {
        right = check_call(row, share, first, batch_at(share, first));
    }
    row->context.memory.poisoned_bytes = 0;
    return right;
}

bool row_prepare_solver(timed_row *row, const spar_solver *solver) {
    if (!deal_inputs(row, solver)) {
        return true;
    }
    for (size_t i = 0; i < row->share_count; i++) {
        convert_share(row, &row->shares[i]);
    }
    row->converted = row->context.memory.top;
    row->run = run_solver;
    row->cases = row->set->solved;
    bool right = true;
    for (size_t i = 0; right && i < row->share_count; i++) {
        right = check_share(row, &row->shares[i]);
    }
    return right;
}

void row_free(timed_row *row) {
    for (size_t i = 0; i < row->share_count; i++) {
        free(row->shares[i].inputs);
        free(row->shares[i].positions);
    }
    free(row->shares);
    context_free(&row->context);
}
