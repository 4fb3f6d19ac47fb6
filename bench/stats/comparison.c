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

/* The deviation that is allowed a count of instructions, as a fraction. A build's folder is in its
 * paths, and what is done with those may differ by a few hundred of a process's instructions. */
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
            logs[i] = log_value(measured->repetitions[i].value);
        }
        estimate time = trimmed_mean(logs, measured->count);
        free(logs);
        return time;
    }
    double centre = log_value(timing_median(measured));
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
        logs[i] = log_value(logs[i]);
    }
    if (processes >= ENOUGH_PROCESSES) {
        *time = trimmed_mean(logs, processes);
    }
    free(logs);
    return processes >= ENOUGH_PROCESSES;
}

static double least_cost(const gauge *by, const double *values, size_t first, size_t end) {
    double least = INFINITY;
    for (size_t i = first; i < end; i++) {
        least = fmin(least, gauge_cost(by, values[i]));
    }
    return least;
}

/* A machine is slow for seconds at a time, which two neighbouring processes share and their ratio
 * cancels. But a process may also be slow by itself, from start to end: on a virtual machine, up to
 * half of them take 1.5 or 2 times as long. Such luck never makes one faster, so where there are
 * enough turns, each side is taken at its best in a block of them. False if there are too few, or
 * they do not pair off. */
static bool log_ratio_of_turns(const gauge *by, const timing *before, const timing *after,
                               estimate *change) {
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
        ratios[i] = gauge_signed(by, least_cost(by, new_values, first, end) -
                                         least_cost(by, old_values, first, end));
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
static estimate log_ratio_of_counts(const gauge *by, const timing *before, const timing *after,
                                    double least_noise) {
    estimate least = {0, least_noise * least_noise, LEAST_NOISE_FREEDOM};
    estimate change;
    if (log_ratio_of_turns(by, before, after, &change)) {
        return estimate_sum(change, least);
    }
    least.value = log_value(timing_median(after)) - log_value(timing_median(before));
    return least;
}

static bool is_exact(const gauge *by, const timing *measured) {
    bool repeats = true;
    for (size_t i = 1; i < measured->count; i++) {
        repeats &= measured->repetitions[i].value == measured->repetitions[0].value;
    }
    return repeats && measured->aggregates.deviation == 0 &&
           (gauge_is_exact(by, timing_median(measured)) ||
            (measured->count > 1 && gauge_is_exact(by, 1)));
}

static pairing pair_up(judgement *judged, const timing *before, const timing *after,
                       const timings *newer_sweep) {
    const gauge *by = &judged->gauge;
    bool is_counted = newer_sweep->is_counted && after->metric == METRIC_INSTRUCTIONS;
    if (is_counted || (is_exact(by, before) && is_exact(by, after))) {
        return (pairing){
            judged, timing_median(before),
            log_ratio_of_counts(by, before, after,
                                is_counted && timing_median(before) != timing_median(after)
                                    ? COUNT_NOISE
                                    : EXACT_NOISE),
            true};
    }
    estimate change;
    if (newer_sweep->took_turns && log_ratio_of_turns(by, before, after, &change)) {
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

static void judge_pairs(pairing *pairs, size_t count) {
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
        *judged = judge_change(judged->name, judged->gauge, pairs[i].old_value, pairs[i].change,
                               p[i] < FALSE_ALARM_RATE);
        judged->note = judged->note ? judged->note : note;
    }
    free(p);
}

/* Turns the change in the logarithm into one of cost, for the same work on both sides. */
static pairing for_equal_work(pairing pair, const timing *older, const timing *newer) {
    double factor = work_factor(newer->name, older->work, newer->work);
    pair.old_value *= factor;
    pair.change.value = gauge_signed(&pair.judged->gauge, pair.change.value - log(factor));
    pair.judged->note = factor == 1 ? NULL : "the old time is scaled to the new work an iteration";
    return pair;
}

static int by_metric(const void *left, const void *right) {
    const judgement *a = ((const pairing *)left)->judged;
    const judgement *b = ((const pairing *)right)->judged;
    int order = metric_order(a->gauge.metric, b->gauge.metric);
    return order ? order : strcmp(a->name, b->name);
}

/* Each metric is judged by itself, over all the benchmarks that have it. */
static void judge_by_metric(pairing *pairs, size_t count) {
    qsort(pairs, count, sizeof *pairs, by_metric);
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end == count || pairs[end].judged->gauge.metric != pairs[first].judged->gauge.metric) {
            judge_pairs(&pairs[first], end - first);
            first = end;
        }
    }
}

/* Why the two cannot be compared; or NULL. Between two files of results, commands often differ on
 * purpose, as in old/tool and new/tool. */
static const char *obstacle_to(const timings *before, const timings *after, const timing *older,
                               const timing *newer) {
    if (after->took_turns && older->command && newer->command &&
        strcmp(older->command, newer->command) != 0) {
        return COMMAND_EDITED;
    }
    if (newer->metric == METRIC_INSTRUCTIONS && before->counting != after->counting) {
        return "the two sides were counted in different ways";
    }
    return workload_difference(older->workload, newer->workload);
}

static void judge_all(comparison *compared, const timings *before, const timings *after) {
    pairing *pairs = heap_zeroed(after->count, sizeof *pairs);
    size_t paired = 0;
    for (compared_benchmark *each = compared->items; each < compared->items + compared->count;
         each++) {
        for (judgement *judged = each->metrics; judged < each->metrics + each->count; judged++) {
            const timing *older = timings_find(before, judged->name, judged->gauge.metric);
            const timing *newer = timings_find(after, judged->name, judged->gauge.metric);
            judged->note = older && newer ? obstacle_to(before, after, older, newer) : NULL;
            if (older && newer && !judged->note) {
                pairs[paired] = for_equal_work(pair_up(judged, older, newer, after), older, newer);
                compared->lacks_repetitions |=
                    pairs[paired++].is_unrepeated && judged == each->metrics;
            }
        }
    }
    judge_by_metric(pairs, paired);
    free(pairs);
}

static void add_metric(compared_benchmark *benchmark, const thresholds *least, const char *name,
                       metric measured, double old_value, double new_value) {
    double percent = measured == METRIC_INSTRUCTIONS ? least->instructions : least->others;
    gauge by = gauge_for(least->rules, name, measured, percent);
    if (least->are_fixed) {
        by.threshold = log_threshold(percent);
        by.better = by.better == BETTER_UNKNOWN ? BETTER_LOWER : by.better;
    }
    benchmark->metrics = heap_grow(benchmark->metrics, benchmark->count, sizeof(judgement));
    benchmark->metrics[benchmark->count++] = judge_absent(name, by, old_value, new_value);
}

/* Each metric starts as new or missing. A benchmark that only fails has a time without values. */
static void add_benchmark(comparison *compared, const timings *before, const timings *after,
                          const char *name) {
    compared_benchmark added = {0};
    const timing *each = NULL;
    for (size_t i = 0; (each = timings_nth(after, name, i)); i++) {
        add_metric(&added, &compared->least, name, each->metric, NAN, timing_median(each));
    }
    for (size_t i = 0; (each = timings_nth(before, name, i)); i++) {
        if (!timings_find(after, name, each->metric)) {
            add_metric(&added, &compared->least, name, each->metric, timing_median(each), NAN);
        }
    }
    if (added.count == 0) {
        add_metric(&added, &compared->least, name, METRIC_WALL_TIME, NAN, NAN);
    }
    compared->items = heap_grow(compared->items, compared->count, sizeof *compared->items);
    compared->items[compared->count++] = added;
}

static void list_benchmarks(comparison *compared, const timings *before, const timings *after) {
    for (const timing *item = after->items; item < after->items + after->count; item++) {
        if (timings_lead(after, item->name) == item) {
            add_benchmark(compared, before, after, item->name);
        }
    }
    for (const timing *item = before->items; item < before->items + before->count; item++) {
        if (timings_lead(before, item->name) == item && !timings_lead(after, item->name)) {
            add_benchmark(compared, before, after, item->name);
        }
    }
    const char *name = NULL;
    json_t *message = NULL;
    json_object_foreach(after->failures, name, message) {
        if (!timings_lead(before, name) && !timings_lead(after, name) &&
            !json_object_get(before->failures, name)) {
            add_benchmark(compared, before, after, name);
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
    if (!wall || !cpu) {
        return;
    }
    bool has_changed = cpu->verdict == SPEED_REGRESSION || cpu->verdict == SPEED_IMPROVEMENT;
    bool is_surer = wall->high / wall->low > pow(cpu->high / cpu->low, 2);
    if (!has_changed || !is_surer || wall->verdict == cpu->verdict || cpu->high < wall->low ||
        cpu->low > wall->high) {
        return;
    }
    judgement borrowed = judge_change(wall->name, wall->gauge, wall->old_value, cpu->change, true);
    if (borrowed.verdict == cpu->verdict) {
        *wall = borrowed;
        wall->note = "by CPU time, since the machine was busy";
    }
}

static void excuse_small_memory_change(judgement *memory) {
    if (memory && fabs(memory->new_value - memory->old_value) < LEAST_MEMORY_CHANGE) {
        memory->verdict = SPEED_UNCHANGED;
    }
}

bool judgement_counts(const compared_benchmark *benchmark, const judgement *judged) {
    return judged == benchmark->metrics ||
           (judged->verdict == SPEED_REGRESSION && judged->gauge.is_watched);
}

judgement *compared_metric(const compared_benchmark *benchmark, const char *word) {
    for (size_t i = 0; benchmark && i < benchmark->count; i++) {
        if (metric_answers_to(benchmark->metrics[i].gauge.metric, word)) {
            return &benchmark->metrics[i];
        }
    }
    return NULL;
}

static void add_to_totals(comparison *compared, const compared_benchmark *benchmark) {
    for (const judgement *each = benchmark->metrics; each < benchmark->metrics + benchmark->count;
         each++) {
        if (judgement_counts(benchmark, each)) {
            compared->totals[each->verdict]++;
            compared->alarms += each->verdict <= SPEED_REGRESSION && !each->gauge.is_advisory;
        }
    }
}

comparison compare_timings(const timings *before, const timings *after, thresholds least) {
    comparison compared = {.least = least};
    list_benchmarks(&compared, before, after);
    judge_all(&compared, before, after);
    for (size_t i = 0; i < compared.count; i++) {
        compared_benchmark *benchmark = &compared.items[i];
        judgement *lead = benchmark->metrics;
        if (after->took_turns) {
            borrow_cpu_verdict(compared_metric(benchmark, metric_name(METRIC_WALL_TIME)),
                               compared_metric(benchmark, metric_name(METRIC_CPU_TIME)));
            excuse_small_memory_change(compared_metric(benchmark, metric_name(METRIC_PEAK_MEMORY)));
        }
        const char *message = new_failure(before, after, lead->name);
        if (message) {
            lead->verdict = SPEED_FAILED;
            lead->note = message;
            lead->gauge.is_advisory = rules_excuse(least.rules, lead->name);
        }
        add_to_totals(&compared, benchmark);
    }
    return compared;
}

const compared_benchmark *comparison_find(const comparison *compared, const char *name) {
    for (const compared_benchmark *each = compared->items; each < compared->items + compared->count;
         each++) {
        if (strcmp(each->metrics->name, name) == 0) {
            return each;
        }
    }
    return NULL;
}

void comparison_free(comparison *compared) {
    for (size_t i = 0; i < compared->count; i++) {
        json_decref(compared->items[i].cause);
        free(compared->items[i].metrics);
    }
    free(compared->items);
    *compared = (comparison){0};
}
