#include "bench/worker/row.h"

#include "base/machine.h"
#include "runtime/problem/oracle.h"
#include "runtime/problem/problem.h"
#include "runtime/subject/examiner.h"

#include <stdio.h>

/* A row whose check took longer is not run again just to learn how long a pass takes. */
static const double SLOW_CHECK_SECONDS = 0.25;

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

typedef struct row_check {
    const timing_job *job;
    bool is_wrong;
} row_check;

static void report_first(void *data, const mismatch *found) {
    row_check *check = data;
    if (!check->is_wrong) {
        timing_report_wrong(check->job, found);
    }
    check->is_wrong = true;
}

/* As verify would: each input alone, so that a crash is pinned on one, and then in batches. */
static bool check_share(const timed_row *row, const row_share *share) {
    const input_set *set = row->set;
    row_check check = {row->job};
    examiner *judge = heap_zeroed(1, sizeof *judge);
    examination asked = {culprit_bit(share->position), row->job->barred, .is_replay = true,
                         .memory = row->job->settings.memory};
    examiner_start(judge, row->job->tested, &asked,
                   (examiner_listener){report_first, .data = &check});
    timing_announce(row->job, share->positions[0], 1);
    for (size_t i = 0; i < share->count && !check.is_wrong; i++) {
        size_t number = share->positions[i];
        examiner_add_settled(judge, &(examined_case){number, .input = set->parsed[number],
                                                     .trusted = set->trusted[number],
                                                     .expected = set->answers[number]});
    }
    examiner_flush(judge);
    examiner_free(judge);
    free(judge);
    return !check.is_wrong;
}

static bool check_row(timed_row *row) {
    double started = clock_seconds();
    bool right = true;
    for (size_t i = 0; right && i < row->share_count; i++) {
        right = check_share(row, &row->shares[i]);
    }
    row->pass_seconds = clock_seconds() - started;
    return right;
}

/* It also warms the row's own memory and its solvers' state. */
static void time_one_pass(timed_row *row) {
    double started = clock_seconds();
    run_solver(row, 1);
    row->pass_seconds = clock_seconds() - started;
}

bool row_prepare_solver(timed_row *row, const spar_solver *solver) {
    if (!deal_inputs(row, solver)) {
        return true;
    }
    if (!check_row(row)) {
        return false;
    }
    for (size_t i = 0; i < row->share_count; i++) {
        convert_share(row, &row->shares[i]);
    }
    row->converted = row->context.memory.top;
    row->run = run_solver;
    row->cases = row->set->solved;
    if (row->pass_seconds < SLOW_CHECK_SECONDS) {
        time_one_pass(row);
    }
    return true;
}

void row_free(timed_row *row) {
    for (size_t i = 0; i < row->share_count; i++) {
        free(row->shares[i].inputs);
        free(row->shares[i].positions);
    }
    free(row->shares);
    context_free(&row->context);
}
