#include "bench/worker/timing.h"

#include "base/hash/hash.h"
#include "base/json/json.h"
#include "base/machine.h"
#include "bench/worker/row.h"
#include "bench/worker/timing_calls.h"

#include <string.h>

enum {
    USUAL_REPETITIONS = 12
};

/* Google Benchmark aims 40% past the time that it is asked for, and spends some finding the count.
 */
static const double OVERSHOOT = 1.5;

static bool prepare_row(timed_row *row, const plan_row *planned) {
    switch (planned->kind) {
    case ROW_PARSE:
        return row_prepare_parse(row);
    case ROW_MEMCPY:
        return row_prepare_memcpy(row);
    default:
        return row_prepare_solver(row, planned->solver);
    }
}

/* A slow row may take twice its time, and beyond that gives up repetitions and never inputs. */
static int repetitions_for(const timing_settings *settings, double pass_seconds) {
    if (settings->repetitions) {
        return settings->repetitions;
    }
    int fewest = pass_seconds < 0.5 ? 3 : pass_seconds < 1 ? 2 : 1;
    double affordable = 2 * settings->each / pass_seconds;
    return affordable >= USUAL_REPETITIONS ? USUAL_REPETITIONS
           : affordable > fewest           ? (int)affordable
                                           : fewest;
}

static shim_benchmark describe_row(const timing_job *job, const prepared_row *row, const char *name,
                                   label *digest) {
    *digest = format_hash(row->digest);
    int repetitions = repetitions_for(&job->settings, row->pass_seconds);
    return (shim_benchmark){.name = name,
                            .label = digest->text,
                            .run = row->run,
                            .data = row->data,
                            .cases = row->cases,
                            .bytes = row->bytes,
                            .repetitions = repetitions,
                            .seconds = job->settings.each / repetitions / OVERSHOOT};
}

static void annotate(json_t *entry, const prepared_row *row) {
    json_object_set_new(entry, "spar_inputs", json_integer((json_int_t)row->cases));
    if (row->solver) {
        json_object_set_new(entry, "spar_solver", json_text(row->solver));
    }
}

/* Google Benchmark reports in the order in which benchmarks happen to finish. */
static void write_in_order(const prepared_row *rows, size_t count, const spar_text *report,
                           spar_text *json) {
    json_t *document = json_loadb(text_string(report), report->length, 0, NULL);
    json_t *ordered = json_array();
    for (size_t i = 0, family = 0; i < count; family += rows[i++].run != NULL) {
        size_t index = 0;
        json_t *entry = NULL;
        json_array_foreach(json_object_get(document, "benchmarks"), index, entry) {
            if (rows[i].run &&
                json_integer_value(json_object_get(entry, "family_index")) == (json_int_t)family) {
                annotate(entry, &rows[i]);
                json_array_append(ordered, entry);
            }
        }
    }
    char *dumped = heap_checked(json_dumps(ordered, 0));
    text_add(json, dumped);
    free(dumped);
    json_decref(ordered);
    json_decref(document);
}

static void time_rows(const timing_job *job, const prepared_row *rows) {
    const workload *work = job->work;
    shim_benchmark *benchmarks = heap_zeroed(work->row_count, sizeof *benchmarks);
    label *digests = heap_zeroed(work->row_count, sizeof *digests);
    size_t count = 0;
    double needed = 0;
    for (size_t i = 0; i < work->row_count; i++) {
        if (rows[i].run) {
            benchmarks[count] = describe_row(job, &rows[i], work->rows[i].name, &digests[i]);
            needed += rows[i].pass_seconds * benchmarks[count++].repetitions;
        }
    }
    bool in_time = clock_seconds() + needed < job->settings.deadline;
    spar_text report = {0};
    if (in_time && count > 0) {
        job->timer->run(benchmarks, count, spar_write, &report);
    }
    status_enter(CALLBACK_NONE);
    timing_begin_reply(job, in_time ? TIMING_DONE : TIMING_TOO_SLOW);
    write_in_order(rows, work->row_count, &report, job->reply);
    text_free(&report);
    free(digests);
    free(benchmarks);
}

static bool needs_answers(const workload *work) {
    for (size_t i = 0; i < work->row_count; i++) {
        const plan_row *row = &work->rows[i];
        if (!row->left_out && row->kind != ROW_PARSE && row->kind != ROW_MEMCPY) {
            return true;
        }
    }
    return false;
}

static prepared_row as_prepared(timed_row *row) {
    return (prepared_row){row->cases > 0 ? row->run : NULL,
                          row,
                          row->cases,
                          inputs_bytes(row->set, row->cases),
                          inputs_digest(row->set, row->cases),
                          row->pass_seconds,
                          row->share_count == 1 ? row->shares[0].solver->name : NULL};
}

static void check_and_time(const timing_job *job, const input_set *set, prepared_row *prepared) {
    const workload *work = job->work;
    timed_row *rows = heap_zeroed(work->row_count, sizeof *rows);
    bool right = true;
    for (size_t i = 0; right && i < work->row_count; i++) {
        rows[i] = (timed_row){job, set, .context.memory.limit = job->settings.memory};
        right = work->rows[i].left_out || prepare_row(&rows[i], &work->rows[i]);
        prepared[i] = as_prepared(&rows[i]);
    }
    if (right) {
        time_rows(job, prepared);
    }
    for (size_t i = 0; i < work->row_count; i++) {
        row_free(&rows[i]);
    }
    free(rows);
}

void timing_serve(void *job, packet_reader *request, spar_text *reply) {
    (void)request;
    timing_job *own = job;
    own->reply = reply;
    prepared_row *prepared = heap_zeroed(own->work->row_count, sizeof *prepared);
    input_set set = {0};
    if (own->tested->start_timing) {
        if (calls_prepare(own, prepared)) {
            time_rows(own, prepared);
        }
    } else if (inputs_make(&set, own)) {
        if (needs_answers(own->work)) {
            inputs_solve(&set, own);
        }
        check_and_time(own, &set, prepared);
    }
    inputs_free(&set);
    free(prepared);
}
