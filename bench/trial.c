#include "bench/trial.h"

#include "base/hash.h"
#include "base/machine.h"
#include "bench/row.h"
#include "json/json.h"

#include <string.h>

enum {
    USUAL_REPETITIONS = 12
};

/* Google Benchmark aims 40% past the time that it is asked for, and spends some finding the count.
 */
static const double OVERSHOOT = 1.5;

void trial_announce(const trial *job, trial_stage stage, size_t input, uint64_t cases) {
    trial_watch *watch = job->watch;
    watch->stage = stage;
    watch->input = input;
    watch->among_others = cases > 1;
    watch->due = clock_seconds() + job->settings.time_limit +
                 (cases > 1 ? 10 * job->settings.each + job->settings.time_limit : 0);
}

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
static int repetitions_for(const trial_settings *settings, double pass_seconds) {
    if (settings->repetitions) {
        return settings->repetitions;
    }
    int fewest = pass_seconds < 0.5 ? 3 : pass_seconds < 1 ? 2 : 1;
    double affordable = 2 * settings->each / pass_seconds;
    return affordable >= USUAL_REPETITIONS ? USUAL_REPETITIONS
           : affordable > fewest           ? (int)affordable
                                           : fewest;
}

static shim_benchmark describe_row(timed_row *row, const char *name, label *digest) {
    *digest = format_hash(inputs_digest(row->set, row->cases));
    int repetitions = repetitions_for(&row->job->settings, row->pass_seconds);
    return (shim_benchmark){.name = name,
                            .label = digest->text,
                            .run = row->run,
                            .data = row,
                            .cases = row->cases,
                            .bytes = inputs_bytes(row->set, row->cases),
                            .repetitions = repetitions,
                            .seconds = row->job->settings.each / repetitions / OVERSHOOT};
}

static void annotate(json_t *entry, const timed_row *row) {
    json_object_set_new(entry, "spar_inputs", json_integer((json_int_t)row->cases));
    if (row->share_count == 1) {
        json_object_set_new(entry, "spar_solver", json_text(row->shares[0].solver->name));
    }
}

/* Google Benchmark reports in the order in which benchmarks happen to finish. */
static void write_in_order(const shim_benchmark *benchmarks, size_t count, const spar_text *report,
                           spar_text *json) {
    json_t *document = json_loadb(text_string(report), report->length, 0, NULL);
    json_t *ordered = json_array();
    for (size_t i = 0; i < count; i++) {
        size_t index = 0;
        json_t *entry = NULL;
        json_array_foreach(json_object_get(document, "benchmarks"), index, entry) {
            if (json_integer_value(json_object_get(entry, "family_index")) == (json_int_t)i) {
                annotate(entry, benchmarks[i].data);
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

static trial_end time_rows(const trial *job, timed_row *rows, spar_text *json) {
    const workload *work = job->work;
    shim_benchmark *benchmarks = heap_zeroed(work->row_count, sizeof *benchmarks);
    label *digests = heap_zeroed(work->row_count, sizeof *digests);
    size_t count = 0;
    double needed = 0;
    for (size_t i = 0; i < work->row_count; i++) {
        if (rows[i].cases > 0) {
            benchmarks[count] = describe_row(&rows[i], work->rows[i].name, &digests[i]);
            needed += rows[i].pass_seconds * benchmarks[count++].repetitions;
        }
    }
    bool in_time = clock_seconds() + needed < job->settings.deadline;
    spar_text report = {0};
    if (in_time && count > 0) {
        job->timer->run(benchmarks, count, spar_write, &report);
    }
    write_in_order(benchmarks, count, &report, json);
    text_free(&report);
    free(digests);
    free(benchmarks);
    return in_time ? TRIAL_DONE : TRIAL_TOO_SLOW;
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

static trial_end check_and_time(const trial *job, const input_set *set, spar_text *json) {
    const workload *work = job->work;
    timed_row *rows = heap_zeroed(work->row_count, sizeof *rows);
    bool right = true;
    for (size_t i = 0; right && i < work->row_count; i++) {
        rows[i] = (timed_row){job, set, .context.memory.limit = job->settings.memory};
        right = work->rows[i].left_out || prepare_row(&rows[i], &work->rows[i]);
    }
    trial_end end = right ? time_rows(job, rows, json) : TRIAL_WRONG;
    for (size_t i = 0; i < work->row_count; i++) {
        row_free(&rows[i]);
    }
    free(rows);
    return end;
}

trial_end trial_run(const trial *job, spar_text *json) {
    input_set set = {0};
    trial_end end = TRIAL_BROKEN;
    if (inputs_make(&set, job)) {
        if (needs_answers(job->work)) {
            inputs_solve(&set, job);
        }
        end = check_and_time(job, &set, json);
    }
    inputs_free(&set);
    return end;
}
