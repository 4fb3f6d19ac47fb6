#include "bench/row.h"

#include "base/machine.h"
#include "problem/problem.h"

#include <stdio.h>

enum {
    BATCH = 256
};

static size_t batch_at(const row_share *share, size_t first) {
    return share->count - first < BATCH ? share->count - first : BATCH;
}

static void enter_share(timed_row *row, const row_share *share) {
    row->job->watch->solver = row->context.solver = share->solver;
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
    spar_answer answers[BATCH];
    while (passes-- > 0) {
        for (size_t first = 0; first < share->count; first += BATCH) {
            share->solver->solve_batch(share->inputs + first, batch_at(share, first), answers,
                                       &row->context);
            row_rewind(row);
        }
    }
}

static void run_solver(void *data, uint64_t passes) {
    timed_row *row = data;
    trial_announce(row->job, STAGE_SOLVER, 0, passes * row->cases + 1);
    for (const row_share *share = row->shares; share < row->shares + row->share_count; share++) {
        enter_share(row, share);
        (share->solver->solve_batch ? run_in_batches : run_singly)(row, share, passes);
    }
}

static row_share *share_of(timed_row *row, const spar_solver *solver) {
    for (size_t i = 0; i < row->share_count; i++) {
        if (row->shares[i].solver == solver) {
            return &row->shares[i];
        }
    }
    row->shares = heap_grow(row->shares, row->share_count, sizeof *row->shares);
    row->shares[row->share_count] =
        (row_share){solver, heap_zeroed(row->set->solved, sizeof(void *)),
                    heap_zeroed(row->set->solved, sizeof(size_t))};
    return &row->shares[row->share_count++];
}

/* False unless every input has a solver that takes it and is not known to be wrong. */
static bool deal_inputs(timed_row *row, const spar_solver *only) {
    for (size_t i = 0; i < row->set->solved; i++) {
        const void *input = row->set->parsed[i];
        const spar_solver *solver = only ? only : solver_best(row->job->work->problem, input);
        if (!solver_fits(solver, input) || string_list_has(row->job->barred, solver->name)) {
            return false;
        }
        row_share *share = share_of(row, solver);
        share->inputs[share->count] = input;
        share->positions[share->count++] = i;
    }
    return true;
}

static void convert_share(timed_row *row, row_share *share) {
    enter_share(row, share);
    for (size_t i = 0; share->solver->convert && i < share->count; i++) {
        trial_announce(row->job, STAGE_SOLVER, share->positions[i], 1);
        share->inputs[i] = share->solver->convert(share->inputs[i], &row->context);
    }
}

static bool check_answer(timed_row *row, size_t position, spar_answer actual) {
    spar_answer expected = row->set->answers[position];
    if (answer_accepted(row->job->work->problem, row->set->parsed[position], expected, actual,
                        &row->context)) {
        return true;
    }
    trial_watch *watch = row->job->watch;
    watch->input = position;
    watch->arbiter = row->set->arbiters[position];
    snprintf(watch->expected, sizeof watch->expected, "%s", answer_text(expected, &row->context));
    snprintf(watch->actual, sizeof watch->actual, "%s", answer_text(actual, &row->context));
    return false;
}

/* Checks the very function that will be timed, on `count` inputs at once. */
static bool check_call(timed_row *row, const row_share *share, size_t first, size_t count) {
    spar_answer answers[BATCH];
    trial_announce(row->job, STAGE_SOLVER, share->positions[first], count);
    if (share->solver->solve_batch) {
        share->solver->solve_batch(share->inputs + first, count, answers, &row->context);
    } else {
        answers[0] = share->solver->solve(share->inputs[first], &row->context);
        count = 1;
    }
    for (size_t i = 0; i < count; i++) {
        if (!check_answer(row, share->positions[first + i], answers[i])) {
            return false;
        }
    }
    row_rewind(row);
    return true;
}

/* One at a time first, so that a crash is pinned on one input. */
static bool check_share(timed_row *row, const row_share *share) {
    enter_share(row, share);
    bool right = true;
    double started = clock_seconds();
    for (size_t i = 0; right && i < share->count; i++) {
        right = check_call(row, share, i, 1);
    }
    row->pass_seconds += clock_seconds() - started;
    bool batched = share->solver->solve_batch && share->count > 1;
    for (size_t first = 0; right && batched && first < share->count; first += BATCH) {
        right = check_call(row, share, first, batch_at(share, first));
    }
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
