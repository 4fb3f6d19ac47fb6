#include "bench/worker/timing_calls.h"

#include "base/hash/hash.h"
#include "base/machine.h"
#include "bench/worker/inputs.h"

#include <stdlib.h>

/* For trying a version in other layouts before it is timed; a small part of a row's time. */
static const double CHECKING_SECONDS = 0.001;

enum {
    LONGEST_PASS = 256,
    PASS_BYTES = 1 << 18,
};

/* NO_CULPRIT for `best`, and for a row that is not to be timed. */
static int version_of(const timing_job *job, const plan_row *row) {
    int version =
        row->solver && !row->left_out ? culprit_find(job->tested, row->solver->name) : NO_CULPRIT;
    return version != NO_CULPRIT && job->barred & culprit_bit(version) ? NO_CULPRIT : version;
}

static void report_first(void *data, const mismatch *found) {
    const timing_job *job = data;
    if (job->reply->length == 0) {
        timing_report_wrong(job, found);
    }
}

static bool check_versions(const timing_job *job, const case_recipe *recipe) {
    examination asked = {.how = EXAMINE_THOROUGH, .spare_seconds = CHECKING_SECONDS};
    for (size_t i = 0; i < job->work->row_count; i++) {
        const plan_row *row = &job->work->rows[i];
        int version = version_of(job, row);
        asked.tested |= row->kind == ROW_BEST && !row->left_out ? ~job->barred
                        : version == NO_CULPRIT                 ? 0
                                                                : culprit_bit(version);
    }
    examiner *judge = heap_zeroed(1, sizeof *judge);
    examiner_start(judge, job->tested, &asked,
                   (examiner_listener){report_first, .data = (void *)job});
    examiner_add(judge, 0, &(test_case){CASE_GENERATED, .recipe = *recipe}, NULL, NULL);
    examiner_free(judge);
    free(judge);
    return job->reply->length == 0;
}

typedef struct timed_version {
    const timing_job *job;
    int version;
    timed_call call;
    uint64_t calls_in_pass;
} timed_version;

/* Instructions are counted over a single pass, with the number of inputs fixed. Entering the test's
 * stack takes some 150 of them, so such a pass has enough calls to dwarf that. */
static uint64_t calls_in_pass(const timing_job *job, uint64_t bytes) {
    uint64_t calls = job->settings.inputs ? PASS_BYTES / (bytes + 1) + 1 : 1;
    return calls < LONGEST_PASS ? calls : LONGEST_PASS;
}

static void run_calls(void *data, uint64_t passes) {
    const timed_version *timed = data;
    uint64_t calls = passes * timed->calls_in_pass;
    timing_announce(timed->job, 0, calls + 1);
    status_enter_solver(timed->version, timed->version == 0);
    timed->call.run(timed->call.data, calls);
}

static void resume_calls(void *data) {
    const timed_version *timed = data;
    timed->call.resume(timed->call.data);
}

/* Its `run` is NULL if the version has no code of its own for this input. */
static prepared_row prepare_version(const timing_job *job, const void *input, int version,
                                    spar_context *context) {
    const subject *tested = job->tested;
    timed_version *timed = spar_alloc(context, sizeof *timed);
    *timed = (timed_version){job, version, tested->start_timing(tested->data, input, version)};
    if (!timed->call.run) {
        return (prepared_row){0};
    }
    timed->calls_in_pass = calls_in_pass(job, timed->call.bytes);
    double started = clock_seconds();
    run_calls(timed, 1);
    return (prepared_row){run_calls,
                          timed,
                          timed->calls_in_pass,
                          timed->calls_in_pass * timed->call.bytes,
                          tested->fingerprint(input, hash_bytes),
                          clock_seconds() - started,
                          culprit_name(tested, version),
                          timed->call.resume ? resume_calls : NULL};
}

/* Variants are listed from the slowest up. `best` is the last row, so the others are there to copy.
 */
static prepared_row prepare_best(const timing_job *job, const void *input, const prepared_row *rows,
                                 spar_context *context) {
    prepared_row best = {0};
    for (int version = job->tested->solver_count; !best.run && version-- > 0;) {
        if (job->barred & culprit_bit(version)) {
            return best;
        }
        for (size_t i = 0; i < job->work->row_count; i++) {
            if (rows[i].run && version_of(job, &job->work->rows[i]) == version) {
                best = rows[i];
                best.original = &rows[i];
            }
        }
        if (!best.run && job->tested->runnable & culprit_bit(version)) {
            best = prepare_version(job, input, version, context);
        }
    }
    return best;
}

/* What is made here is in use until the child ends. */
bool calls_prepare(const timing_job *job, prepared_row *rows) {
    static spar_context context;
    case_recipe recipe = workload_recipe(job->work, 0);
    if (!check_versions(job, &recipe)) {
        return false;
    }
    const void *input = case_generate(job->tested, &recipe, NULL, NULL, &context);
    for (size_t i = 0; i < job->work->row_count; i++) {
        const plan_row *row = &job->work->rows[i];
        if (row->kind == ROW_BEST && !row->left_out) {
            rows[i] = prepare_best(job, input, rows, &context);
        } else if (version_of(job, row) != NO_CULPRIT) {
            rows[i] = prepare_version(job, input, version_of(job, row), &context);
        }
    }
    return true;
}
