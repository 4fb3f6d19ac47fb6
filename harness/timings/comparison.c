#include "timings/comparison.h"

#include <math.h>
#include <string.h>

enum {
    ENOUGH_PROCESSES = 3, /* to measure the noise between runs directly */
    ASSUMED_FREEDOM = 3,  /* of a variance that is only assumed */
    LEAST_NOISE_FREEDOM = 100,
};

typedef struct pairing {
    size_t place; /* in the comparison */
    double old_seconds;
    estimate change;
    bool includes_run_noise;
} pairing;

static estimate log_time_of_repetitions(const timing *measured) {
    if (measured->count >= 2) {
        double *logs = heap_zeroed(measured->count, sizeof *logs);
        for (size_t i = 0; i < measured->count; i++) {
            logs[i] = log(measured->repetitions[i].seconds);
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

/* A machine is slow for seconds at a time, which two neighbouring processes share and their ratio
 * cancels. False if there are too few, or they do not pair off. */
static bool log_ratio_of_turns(const timing *before, const timing *after, estimate *change) {
    size_t old_count = 0;
    size_t turns = 0;
    double *old_times = timing_by_process(before, &old_count);
    double *ratios = timing_by_process(after, &turns);
    bool paired = turns == old_count && turns >= ENOUGH_PROCESSES;
    for (size_t i = 0; paired && i < turns; i++) {
        ratios[i] = log(ratios[i] / old_times[i]);
    }
    if (paired) {
        *change = trimmed_mean(ratios, turns);
    }
    free(old_times);
    free(ratios);
    return paired;
}

static pairing pair_up(size_t place, const timing *before, const timing *after, bool took_turns) {
    estimate change;
    if (took_turns && log_ratio_of_turns(before, after, &change)) {
        return (pairing){place, timing_median(before), change, true};
    }
    estimate old_time;
    estimate new_time;
    bool by_process =
        log_time_of_processes(before, &old_time) && log_time_of_processes(after, &new_time);
    if (!by_process) {
        old_time = log_time_of_repetitions(before);
        new_time = log_time_of_repetitions(after);
    }
    return (pairing){place, exp(old_time.value), estimate_difference(new_time, old_time),
                     by_process};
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

static void judge_pairs(comparison *compared, pairing *pairs, size_t count) {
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
        judgement *judged = &compared->items[pairs[i].place];
        *judged = judge_change(judged->name, pairs[i].old_seconds, pairs[i].change,
                               p[i] < FALSE_ALARM_RATE, compared->threshold_percent);
    }
    free(p);
}

static bool same_workload(const timing *a, const timing *b) {
    return !a->workload || !b->workload || strcmp(a->workload, b->workload) == 0;
}

comparison compare_timings(const timings *before, const timings *after, double threshold_percent) {
    comparison compared = {.items = heap_zeroed(before->count + after->count, sizeof(judgement)),
                           .threshold_percent = threshold_percent};
    pairing *pairs = heap_zeroed(after->count, sizeof *pairs);
    size_t paired = 0;
    for (size_t i = 0; i < after->count; i++) {
        const timing *newer = &after->items[i];
        const timing *older = timings_find(before, newer->name);
        compared.items[compared.count++] = judge_absent(newer->name, NAN, timing_median(newer));
        if (older && same_workload(older, newer)) {
            pairs[paired++] = pair_up(i, older, newer, after->took_turns);
        } else if (older) {
            compared.items[i].note = "the workload changed";
        }
    }
    judge_pairs(&compared, pairs, paired);
    free(pairs);
    for (size_t i = 0; i < before->count; i++) {
        const timing *older = &before->items[i];
        if (!timings_find(after, older->name)) {
            compared.items[compared.count++] = judge_absent(older->name, timing_median(older), NAN);
        }
    }
    for (size_t i = 0; i < compared.count; i++) {
        compared.totals[compared.items[i].verdict]++;
    }
    return compared;
}

exit_status comparison_status(const comparison *compared, failure *error) {
    if (compared->totals[SPEED_NEW] + compared->totals[SPEED_MISSING] == compared->count) {
        failure_set(
            error, STATUS_USAGE,
            "nothing was compared: no benchmark has the same name and workload on both sides");
        return error->status;
    }
    return compared->totals[SPEED_REGRESSION] > 0 ? STATUS_FINDING : STATUS_OK;
}

void comparison_free(comparison *compared) {
    free(compared->items);
    *compared = (comparison){0};
}
