#include "bench/worker/repetitions.h"

#include "base/hash/hash.h"
#include "base/json/json.h"
#include "base/machine.h"
#include "bench/stats/stats.h"

#include <math.h>

enum {
    USUAL_REPETITIONS = 12,
    /* A row that may stop early gets this many times as long whenever it is timed again. */
    LENGTHENING = 3,
    MOST_ATTEMPTS = 3,
};

/* Google Benchmark aims 40% past the time that it is asked for, and spends some finding the count.
 */
static const double OVERSHOOT = 1.5;
static const double FIRST_ATTEMPT_SECONDS = 0.015;
/* With 12 repetitions, the median is then good to 0.7%. */
static const double SETTLED_DEVIATION = 0.02;
static const double LEAST_SHARE_SPENT = 0.1;

/* A row, and the repetitions of its last attempt. */
typedef struct row_times {
    const prepared_row *row;
    const char *name;
    label digest;
    json_t *entries;
    bool is_due;
} row_times;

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

static shim_benchmark describe_row(const timing_job *job, const row_times *times, double seconds) {
    const prepared_row *row = times->row;
    int repetitions = repetitions_for(&job->settings, row->pass_seconds);
    return (shim_benchmark){.name = times->name,
                            .label = times->digest.text,
                            .run = row->run,
                            .data = row->data,
                            .cases = row->cases,
                            .bytes = row->bytes,
                            .repetitions = repetitions,
                            .seconds = seconds / repetitions / OVERSHOOT,
                            .resume = row->resume};
}

/* Google Benchmark reports in the order in which benchmarks happen to finish. */
static void take_entries(row_times *times, const json_t *report, size_t family) {
    json_array_clear(times->entries);
    size_t index = 0;
    json_t *entry = NULL;
    json_array_foreach(json_object_get(report, "benchmarks"), index, entry) {
        if (member_count(entry, "family_index") == family) {
            json_array_append(times->entries, entry);
        }
    }
}

/* Google Benchmark keeps to the count of calls that first took long enough, even if an interruption
 * was what took the time. So few calls would measure only the way in and out. */
static bool was_cut_short(const row_times *times, double seconds) {
    double spent = 0;
    size_t count = 0;
    for (const json_t *entry;
         member_is(entry = json_array_get(times->entries, count), "run_type", "iteration");
         count++) {
        spent += count > 0
                     ? 1e-9 * member_number(entry, "real_time") * member_number(entry, "iterations")
                     : 0;
    }
    return count > 1 && spent < LEAST_SHARE_SPENT * seconds;
}

static bool is_settled(const row_times *times) {
    double seconds[USUAL_REPETITIONS];
    size_t count = 0;
    for (; count < USUAL_REPETITIONS &&
           member_is(json_array_get(times->entries, count), "run_type", "iteration");
         count++) {
        seconds[count] = member_number(json_array_get(times->entries, count), "real_time");
    }
    return count < USUAL_REPETITIONS ||
           robust_deviation(seconds, count) <= SETTLED_DEVIATION * median(seconds, count);
}

/* What a second attempt leaves unsettled is the machine's own swings, which outlast any. */
static bool needs_more(const timing_job *job, const row_times *times, double seconds) {
    bool may_gain = job->settings.stops_early && seconds <= FIRST_ATTEMPT_SECONDS &&
                    times->row->pass_seconds * USUAL_REPETITIONS < seconds;
    return was_cut_short(times, seconds) || (may_gain && !is_settled(times));
}

/* Gives each row that is due about `seconds`. False if there is no time for that. */
static bool attempt(const timing_job *job, row_times *all, double seconds) {
    size_t row_count = job->work->row_count;
    shim_benchmark *benchmarks = heap_zeroed(row_count, sizeof *benchmarks);
    size_t count = 0;
    double needed = 0;
    for (const row_times *times = all; times < all + row_count; times++) {
        if (times->is_due) {
            benchmarks[count] = describe_row(job, times, seconds);
            needed += times->row->pass_seconds * benchmarks[count++].repetitions;
        }
    }
    bool in_time = clock_seconds() + needed < job->settings.deadline;
    spar_text text = {0};
    if (in_time && count > 0) {
        job->timer->run(benchmarks, count, spar_write, &text);
    }
    status_enter(CALLBACK_NONE);
    json_t *report = json_loadb(text_string(&text), text.length, 0, NULL);
    for (size_t i = 0, family = 0; in_time && i < row_count; i++) {
        if (all[i].is_due) {
            take_entries(&all[i], report, family++);
            all[i].is_due = needs_more(job, &all[i], seconds);
        }
    }
    json_decref(report);
    text_free(&text);
    free(benchmarks);
    return in_time;
}

/* Only a kernel's rows are ever timed again. */
static bool attempt_until_settled(const timing_job *job, row_times *all) {
    const timing_settings *settings = &job->settings;
    bool is_kernel = job->tested->start_timing != NULL;
    double seconds = is_kernel && settings->stops_early
                         ? fmin(FIRST_ATTEMPT_SECONDS, settings->each)
                         : settings->each;
    bool in_time = attempt(job, all, seconds);
    for (int turn = 1; in_time && is_kernel && turn < MOST_ATTEMPTS; turn++) {
        seconds = fmin(LENGTHENING * seconds, settings->each);
        attempt(job, all, seconds);
    }
    return in_time;
}

/* x86 has a counter that every program may read, which runs at the CPU's nominal rate. */
static uint64_t cycle_count(void) {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

static json_t *entry_for(const row_times *times, const json_t *measured, size_t family,
                         double cycle_rate) {
    json_t *entry = heap_checked(json_deep_copy(measured));
    const char *aggregate = member_text(entry, "aggregate_name");
    char *name =
        heap_format("%s%s%s", times->name, aggregate ? "_" : "", aggregate ? aggregate : "");
    json_object_update_new(entry,
                           json_pack("{so so sI sI}", "name", json_text(name), "run_name",
                                     json_text(times->name), "family_index", (json_int_t)family,
                                     "spar_inputs", (json_int_t)times->row->cases));
    if (times->row->solver) {
        json_object_set_new(entry, "spar_solver", json_text(times->row->solver));
    }
    if (cycle_rate > 0 && !member_is(entry, "aggregate_unit", "percentage")) {
        json_object_set_new(entry, "spar_cycles",
                            json_real(1e-9 * member_number(entry, "real_time") * cycle_rate));
    }
    free(name);
    return entry;
}

static void write_entries(const timing_job *job, const row_times *all, double cycle_rate) {
    json_t *entries = json_array();
    for (size_t i = 0, family = 0; i < job->work->row_count; family += all[i++].row->run != NULL) {
        const prepared_row *original = all[i].row->original;
        const json_t *measured = all[original ? (size_t)(original - all->row) : i].entries;
        for (size_t at = 0; at < json_array_size(measured); at++) {
            json_array_append_new(
                entries, entry_for(&all[i], json_array_get(measured, at), family, cycle_rate));
        }
    }
    char *dumped = heap_checked(json_dumps(entries, 0));
    text_add(job->reply, dumped);
    free(dumped);
    json_decref(entries);
}

void time_rows(const timing_job *job, const prepared_row *rows) {
    const workload *work = job->work;
    row_times *all = heap_zeroed(work->row_count, sizeof *all);
    for (size_t i = 0; i < work->row_count; i++) {
        all[i] = (row_times){&rows[i], work->rows[i].name, format_hash(rows[i].digest),
                             json_array(), rows[i].run && !rows[i].original};
    }
    double started = clock_seconds();
    uint64_t first_cycle = cycle_count();
    bool in_time = attempt_until_settled(job, all);
    double cycle_rate = (double)(cycle_count() - first_cycle) / (clock_seconds() - started);
    timing_begin_reply(job, in_time ? TIMING_DONE : TIMING_TOO_SLOW);
    write_entries(job, all, job->tested->start_timing ? cycle_rate : 0);
    for (size_t i = 0; i < work->row_count; i++) {
        json_decref(all[i].entries);
    }
    free(all);
}
