#include "bench/stats/comparison.h"

#include <math.h>
#include <string.h>

enum {
    ENOUGH_PROCESSES = 3, /* to measure the noise between runs directly */
    ASSUMED_FREEDOM = 3,  /* of a variance that is only assumed */
    LEAST_NOISE_FREEDOM = 100,
    ENOUGH_BLOCKS = 8, /* of turns, for a trimmed mean and its variance */
    LONGEST_BLOCK = 6, /* if half the processes are slow, all six are in one block of 64 */
};

/* The deviation that is allowed an exact count, as a fraction: paths and the environment, which
 * differ between two builds, move a few hundred of a process's instructions. */
#define COUNT_NOISE 0.0002

typedef struct pairing {
    judgement *judged;
    double old_value;
    estimate change;
    bool includes_run_noise;
    bool is_unrepeated; /* so the variance of `change` is only assumed */
} pairing;

static estimate log_time_of_repetitions(const timing *measured) {
    if (measured->count >= 2) {
        double *logs = heap_zeroed(measured->count, sizeof *logs);
        for (size_t i = 0; i < measured->count; i++) {
            logs[i] = log(measured->repetitions[i].value);
        }
        estimate time = trimmed_mean(logs, measured->count);
        free(logs);
        return time;
    }
    double centre = log(timing_median(measured));
    double spread = timing_spread(measured);
    double count = timing_repetitions(measured);
    if (isnan(spread) || count < 2) {
        return (estimate){centre, UNKNOWN_SPREAD * UNKNOWN_SPREAD, ASSUMED_FREEDOM};
    }
    return (estimate){centre, M_PI_2 * spread * spread / count, count - 1}; /* of a median */
}

/* Takes each process's median as one observation. False if there are too few. */
static bool log_time_of_processes(const timing *measured, estimate *time) {
    size_t processes = 0;
    double *logs = timing_by_process(measured, &processes);
    for (size_t i = 0; i < processes; i++) {
        logs[i] = log(logs[i]);
    }
    if (processes >= ENOUGH_PROCESSES) {
        *time = trimmed_mean(logs, processes);
    }
    free(logs);
    return processes >= ENOUGH_PROCESSES;
}

static double least_cost(metric measured, const double *values, size_t first, size_t end) {
    double least = INFINITY;
    for (size_t i = first; i < end; i++) {
        least = fmin(least, metric_cost(measured, values[i]));
    }
    return least;
}

/* A machine is slow for seconds at a time, which two neighbouring processes share and their ratio
 * cancels. But a process may also be slow by itself, from start to end: on a virtual machine, up to
 * half of them take 1.5 or 2 times as long. Such luck never makes one faster, so where there are
 * enough turns, each side is taken at its best in a block of them. False if there are too few, or
 * they do not pair off. */
static bool log_ratio_of_turns(const timing *before, const timing *after, estimate *change) {
    size_t old_count = 0;
    size_t turns = 0;
    double *old_values = timing_by_process(before, &old_count);
    double *new_values = timing_by_process(after, &turns);
    bool paired = turns == old_count && turns >= ENOUGH_PROCESSES;
    size_t length = (size_t)fmax(1, fmin((double)turns / ENOUGH_BLOCKS, LONGEST_BLOCK));
    size_t blocks = turns / length;
    double *ratios = heap_zeroed(blocks, sizeof *ratios);
    for (size_t i = 0; paired && i < blocks; i++) {
        size_t first = i * turns / blocks;
        size_t end = (i + 1) * turns / blocks;
        double cost = least_cost(after->metric, new_values, first, end) -
                      least_cost(after->metric, old_values, first, end);
        ratios[i] = log(metric_value(after->metric, cost));
    }
    if (paired) {
        *change = trimmed_mean(ratios, blocks);
    }
    free(ratios);
    free(old_values);
    free(new_values);
    return paired;
}

/* A program that counts differently from run to run is counted again, and its scatter then adds. */
static estimate log_ratio_of_counts(const timing *before, const timing *after) {
    estimate least = {0, COUNT_NOISE * COUNT_NOISE, LEAST_NOISE_FREEDOM};
    estimate change;
    if (log_ratio_of_turns(before, after, &change)) {
        return estimate_sum(change, least);
    }
    least.value = log(timing_median(after) / timing_median(before));
    return least;
}

static pairing pair_up(judgement *judged, const timing *before, const timing *after,
                       const timings *newer_sweep) {
    if (newer_sweep->is_counted && after->metric == METRIC_INSTRUCTIONS) {
        return (pairing){judged, timing_median(before), log_ratio_of_counts(before, after), true};
    }
    estimate change;
    if (newer_sweep->took_turns && log_ratio_of_turns(before, after, &change)) {
        return (pairing){judged, timing_median(before), change, true};
    }
    estimate old_time;
    estimate new_time;
    bool by_process =
        log_time_of_processes(before, &old_time) && log_time_of_processes(after, &new_time);
    if (!by_process) {
        old_time = log_time_of_repetitions(before);
        new_time = log_time_of_repetitions(after);
    }
    return (pairing){judged, exp(old_time.value), estimate_difference(new_time, old_time),
                     by_process, isnan(timing_spread(before)) && isnan(timing_spread(after))};
}

/* Most benchmarks do not change, so whatever scatter of their changes the repetitions leave
 * unexplained is noise between the two runs. */
static estimate infer_run_noise(const pairing *pairs, size_t count) {
    estimate least = {0, 2 * LEAST_RUN_NOISE * LEAST_RUN_NOISE, LEAST_NOISE_FREEDOM};
    if (count < ENOUGH_BENCHMARKS) {
        return least;
    }
    double *values = heap_zeroed(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = pairs[i].change.variance;
    }
    double expected = least.variance + median(values, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = pairs[i].change.value;
    }
    double scatter = clipped_deviation(values, count, sqrt(expected));
    free(values);
    /* Clipping makes the scatter about as uncertain as that of a third as many values. */
    double excess = fmin(scatter * scatter - expected, 2 * MOST_RUN_NOISE * MOST_RUN_NOISE);
    return estimate_sum(least, (estimate){0, excess, (double)count / 3});
}

/* Where enough benchmarks were timed once a side, their scatter shows how much one timing varies.
 * It is doubled, since some benchmarks are far noisier than the rest. */
static void infer_unrepeated_noise(pairing *pairs, size_t count) {
    double *changes = heap_zeroed(count, sizeof *changes);
    size_t unrepeated = 0;
    for (size_t i = 0; i < count; i++) {
        if (pairs[i].is_unrepeated) {
            changes[unrepeated++] = pairs[i].change.value;
        }
    }
    double noise = 2 * fmax(robust_deviation(changes, unrepeated), M_SQRT2 * LEAST_RUN_NOISE);
    for (size_t i = 0; unrepeated >= ENOUGH_BENCHMARKS && i < count; i++) {
        if (pairs[i].is_unrepeated && noise * noise < pairs[i].change.variance) {
            pairs[i].change =
                (estimate){pairs[i].change.value, noise * noise, (double)unrepeated / 2};
        }
    }
    free(changes);
}

static void judge_pairs(const comparison *compared, pairing *pairs, size_t count) {
    infer_unrepeated_noise(pairs, count);
    estimate run_noise = infer_run_noise(pairs, count);
    double *p = heap_zeroed(count, sizeof *p);
    for (size_t i = 0; i < count; i++) {
        if (!pairs[i].includes_run_noise) {
            pairs[i].change = estimate_sum(pairs[i].change, run_noise);
        }
        p[i] = estimate_p(pairs[i].change);
    }
    holm_adjust(p, count);
    for (size_t i = 0; i < count; i++) {
        judgement *judged = pairs[i].judged;
        const char *note = judged->note;
        double threshold = judged->metric == METRIC_INSTRUCTIONS ? compared->least.instructions
                                                                 : compared->least.others;
        *judged = judge_change(judged->name, judged->metric, pairs[i].old_value, pairs[i].change,
                               p[i] < FALSE_ALARM_RATE, threshold);
        judged->note = note;
    }
    free(p);
}

/* Turns the change in the logarithm into one of cost, for the same work on both sides. */
static pairing for_equal_work(pairing pair, const timing *older, const timing *newer) {
    double factor = work_factor(older->work, newer->work);
    pair.old_value *= factor;
    pair.change.value = metric_cost(newer->metric, exp(pair.change.value) / factor);
    pair.judged->note = factor == 1 ? NULL : "the old time is scaled to the new work an iteration";
    return pair;
}

static void compare_metric(comparison *compared, const timings *before, const timings *after,
                           metric measured) {
    pairing *pairs = heap_zeroed(compared->count, sizeof *pairs);
    size_t paired = 0;
    for (compared_benchmark *each = compared->items; each < compared->items + compared->count;
         each++) {
        const char *name = each->metrics[each->lead].name;
        const timing *older = timings_find(before, name, measured);
        const timing *newer = timings_find(after, name, measured);
        judgement *judged = &each->metrics[measured];
        if (newer) {
            *judged = judge_absent(name, measured, NAN, timing_median(newer));
            judged->note = older ? workload_difference(older->workload, newer->workload) : NULL;
        } else if (older) {
            *judged = judge_absent(name, measured, timing_median(older), NAN);
        }
        if (older && newer && !judged->note) {
            pairs[paired] = for_equal_work(pair_up(judged, older, newer, after), older, newer);
            compared->lacks_repetitions |= pairs[paired++].is_unrepeated && measured == each->lead;
        }
    }
    judge_pairs(compared, pairs, paired);
    free(pairs);
}

static void add_benchmark(comparison *compared, const char *name, metric lead) {
    compared->items = heap_grow(compared->items, compared->count, sizeof *compared->items);
    compared_benchmark *added = &compared->items[compared->count++];
    *added = (compared_benchmark){.lead = lead};
    added->metrics[lead] = judge_absent(name, lead, NAN, NAN);
}

static void list_benchmarks(comparison *compared, const timings *before, const timings *after) {
    for (const timing *item = after->items; item < after->items + after->count; item++) {
        if (timings_lead(after, item->name) == item) {
            add_benchmark(compared, item->name, item->metric);
        }
    }
    for (const timing *item = before->items; item < before->items + before->count; item++) {
        if (timings_lead(before, item->name) == item && !timings_lead(after, item->name)) {
            add_benchmark(compared, item->name, item->metric);
        }
    }
    const char *name = NULL;
    json_t *message = NULL;
    json_object_foreach(after->failures, name, message) {
        if (!timings_lead(before, name) && !timings_lead(after, name) &&
            !json_object_get(before->failures, name)) {
            add_benchmark(compared, name, METRIC_WALL_TIME);
        }
    }
}

/* The message of a benchmark that fails now and did not before; or NULL. */
static const char *new_failure(const timings *before, const timings *after, const char *name) {
    const timing *older = timings_lead(before, name);
    const timing *newer = timings_lead(after, name);
    if (older && !older->workload && newer && timing_exits_badly(newer)) {
        return newer->workload + strlen(WORKLOAD_CONDITION);
    }
    return json_object_get(before->failures, name)
               ? NULL
               : json_string_value(json_object_get(after->failures, name));
}

/* Waiting for a CPU scatters the wall time of whatever outlasts a time slice, and hardly touches
 * its CPU time. So a clear change in that stands in, if the wall time is consistent with it. */
static void borrow_cpu_verdict(judgement *wall, const judgement *cpu) {
    bool has_changed = cpu->verdict == SPEED_REGRESSION || cpu->verdict == SPEED_IMPROVEMENT;
    bool is_surer = wall->high / wall->low > pow(cpu->high / cpu->low, 2);
    if (!wall->name || !cpu->name || !has_changed || !is_surer || wall->verdict == cpu->verdict ||
        cpu->high < wall->low || cpu->low > wall->high) {
        return;
    }
    *wall = judge_change(wall->name, METRIC_WALL_TIME, wall->old_value, cpu->change, true, 0);
    wall->note = "by CPU time, since the machine was busy";
}

static void excuse_small_memory_change(judgement *memory) {
    if (memory->name && fabs(memory->new_value - memory->old_value) < LEAST_MEMORY_CHANGE) {
        memory->verdict = SPEED_UNCHANGED;
    }
}

bool judgement_counts(const compared_benchmark *benchmark, metric measured) {
    const judgement *judged = &benchmark->metrics[measured];
    return measured == benchmark->lead || (judged->name && judged->verdict == SPEED_REGRESSION &&
                                           metric_raises_alarms(measured, false));
}

comparison compare_timings(const timings *before, const timings *after, double threshold_percent) {
    return compare_timings_at(before, after, (thresholds){threshold_percent, threshold_percent});
}

comparison compare_timings_at(const timings *before, const timings *after, thresholds least) {
    comparison compared = {.least = least};
    list_benchmarks(&compared, before, after);
    for (metric each = 0; each < METRICS; each++) {
        compare_metric(&compared, before, after, each);
    }
    for (size_t i = 0; i < compared.count; i++) {
        compared_benchmark *benchmark = &compared.items[i];
        judgement *lead = &benchmark->metrics[benchmark->lead];
        if (after->took_turns) {
            borrow_cpu_verdict(&benchmark->metrics[METRIC_WALL_TIME],
                               &benchmark->metrics[METRIC_CPU_TIME]);
            excuse_small_memory_change(&benchmark->metrics[METRIC_PEAK_MEMORY]);
        }
        const char *message = new_failure(before, after, lead->name);
        if (message) {
            lead->verdict = SPEED_FAILED;
            lead->note = message;
        }
        for (metric each = 0; each < METRICS; each++) {
            compared.totals[benchmark->metrics[each].verdict] += judgement_counts(benchmark, each);
        }
    }
    return compared;
}

const compared_benchmark *comparison_find(const comparison *compared, const char *name) {
    for (const compared_benchmark *each = compared->items; each < compared->items + compared->count;
         each++) {
        if (strcmp(each->metrics[each->lead].name, name) == 0) {
            return each;
        }
    }
    return NULL;
}

void comparison_free(comparison *compared) {
    for (size_t i = 0; i < compared->count; i++) {
        json_decref(compared->items[i].cause);
    }
    free(compared->items);
    *compared = (comparison){0};
}
