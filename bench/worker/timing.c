#include "bench/worker/timing.h"

#include "bench/worker/repetitions.h"
#include "bench/worker/row.h"
#include "bench/worker/timing_calls.h"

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
