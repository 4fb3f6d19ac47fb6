#include "bench/stats/timings.h"

#include "base/text.h"
#include "bench/stats/stats.h"

#include <math.h>
#include <string.h>

const timing *timings_nth(const timings *sweep, const char *name, size_t place) {
    const json_t *found = json_array_get(json_object_get(sweep->index, name), place);
    return found ? &sweep->items[json_integer_value(found)] : NULL;
}

/* Where the metric is among the benchmark's, or would be. */
static size_t rank_of(const timings *sweep, const char *name, metric measured) {
    size_t rank = 0;
    for (const timing *each = NULL;
         (each = timings_nth(sweep, name, rank)) && metric_order(each->metric, measured) < 0;) {
        rank++;
    }
    return rank;
}

const timing *timings_find(const timings *sweep, const char *name, metric measured) {
    const timing *found = timings_nth(sweep, name, rank_of(sweep, name, measured));
    return found && found->metric == measured ? found : NULL;
}

timing *timings_enter(timings *sweep, const char *name, metric measured) {
    const timing *known = timings_find(sweep, name, measured);
    if (known) {
        return &sweep->items[known - sweep->items];
    }
    sweep->index = sweep->index ? sweep->index : json_object();
    if (!json_object_get(sweep->index, name)) {
        json_object_set_new_nocheck(sweep->index, name, json_array());
    }
    json_array_insert_new(json_object_get(sweep->index, name), rank_of(sweep, name, measured),
                          json_integer((json_int_t)sweep->count));
    sweep->items = heap_grow(sweep->items, sweep->count, sizeof *sweep->items);
    sweep->items[sweep->count] = (timing){heap_copy(name), measured};
    return &sweep->items[sweep->count++];
}

timing *timings_add_value(timings *sweep, const char *name, metric measured, double value) {
    timing *item = timings_enter(sweep, name, measured);
    int process = item->count > 0 ? item->repetitions[item->count - 1].process + 1 : 0;
    item->repetitions = heap_grow(item->repetitions, item->count, sizeof *item->repetitions);
    item->repetitions[item->count++] = (repetition){value, process};
    sweep->processes = process < sweep->processes ? sweep->processes : process + 1;
    return item;
}

static void keep_conditions(timing *item, const timing *measured) {
    if (!item->workload) {
        heap_replace(&item->workload, measured->workload);
    }
    if (!item->scope.name && measured->scope.name) {
        item->scope = measured->scope;
        item->scope.name = heap_copy(measured->scope.name);
    }
    timing_keep_work(item, measured->work);
}

void timings_add_median(timings *sweep, const char *name, const timing *measured) {
    timing *item = timings_add_value(sweep, name, measured->metric, timing_median(measured));
    heap_replace(&item->command, measured->command);
    keep_conditions(item, measured);
}

void timings_add_failure(timings *sweep, const char *name, const char *message) {
    sweep->failures = sweep->failures ? sweep->failures : json_object();
    if (!json_object_get(sweep->failures, name)) {
        json_object_set_new_nocheck(sweep->failures, name, json_text(message));
    }
}

void timings_add_medians(timings *sweep, const timings *more) {
    for (size_t i = 0; i < more->count; i++) {
        timings_add_median(sweep, more->items[i].name, &more->items[i]);
    }
}

void timings_add_failures(timings *sweep, const timings *more) {
    const char *name = NULL;
    json_t *message = NULL;
    json_object_foreach(more->failures, name, message) {
        timings_add_failure(sweep, name, json_string_value(message));
    }
}

void timings_add_correction(timings *sweep, correction added) {
    added.old_name = heap_copy(added.old_name);
    added.name = added.name ? heap_copy(added.name) : NULL;
    sweep->corrections = heap_grow(sweep->corrections, sweep->correction_count, sizeof added);
    sweep->corrections[sweep->correction_count++] = added;
}

/* The members keep their order. */
static void rename_keys(json_t **object, const json_t *names) {
    json_t *renamed = *object ? json_object() : NULL;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(*object, key, value) {
        const char *name = json_string_value(json_object_get(names, key));
        json_object_set_nocheck(renamed, name ? name : key, value);
    }
    json_decref(*object);
    *object = renamed;
}

void timings_rename(timings *sweep, const json_t *names) {
    for (size_t at = 0; at < sweep->count; at++) {
        timing *item = &sweep->items[at];
        const char *name = json_string_value(json_object_get(names, item->name));
        if (name) {
            heap_replace(&item->name, name);
        }
    }
    rename_keys(&sweep->index, names);
    rename_keys(&sweep->failures, names);
}

const timing *timings_lead(const timings *sweep, const char *name) {
    return timings_nth(sweep, name, 0);
}

size_t timings_benchmark_count(const timings *sweep) {
    return json_object_size(sweep->index);
}

static void free_run(timings *sweep) {
    for (size_t i = 0; i < sweep->count; i++) {
        free(sweep->items[i].name);
        free(sweep->items[i].workload);
        free(sweep->items[i].command);
        free(sweep->items[i].scope.name);
        free(sweep->items[i].repetitions);
    }
    free(sweep->items);
    for (size_t i = 0; i < sweep->correction_count; i++) {
        free(sweep->corrections[i].old_name);
        free(sweep->corrections[i].name);
    }
    free(sweep->corrections);
    free(sweep->host);
    free(sweep->cpu);
    free(sweep->isa);
    free(sweep->program);
    free(sweep->commit);
    free(sweep->compiler);
    free(sweep->flags);
    free(sweep->suite);
    free(sweep->unclear_date);
    json_decref(sweep->index);
    string_list_free(&sweep->warnings);
    json_decref(sweep->warned);
    json_decref(sweep->failures);
}

static void add_processes(timings *sweep, const timing *measured) {
    timing *item = timings_enter(sweep, measured->name, measured->metric);
    for (size_t i = 0; i < measured->count; i++) {
        repetition each = measured->repetitions[i];
        each.process += sweep->processes;
        item->repetitions = heap_grow(item->repetitions, item->count, sizeof each);
        item->repetitions[item->count++] = each;
    }
    keep_conditions(item, measured);
}

void timings_merge(timings *sweep, timings *more) {
    if (sweep->count == 0 && !sweep->failures && (more->count > 0 || !sweep->host)) {
        timings empty = *sweep;
        *sweep = *more;
        *more = empty;
        return;
    }
    for (size_t i = 0; i < more->count; i++) {
        add_processes(sweep, &more->items[i]);
    }
    sweep->processes += more->processes;
    timings_add_failures(sweep, more);
}

void timings_free(timings *sweep) {
    for (size_t i = 0; i < sweep->run_count; i++) {
        free_run(&sweep->runs[i]);
    }
    free(sweep->runs);
    free_run(sweep);
    *sweep = (timings){0};
}

void timing_keep_work(timing *measured, work_done work) {
    bool grows = measured->metric <= METRIC_INSTRUCTIONS && !workload_is_digest(measured->workload);
    if (grows && measured->work.amount == 0 && work.amount > 1e-15 && work.amount < 1e15) {
        measured->work = work;
    }
}

bool timing_exits_badly(const timing *measured) {
    return measured->workload && starts_with(measured->workload, WORKLOAD_EXIT_STATUS);
}

bool workload_is_digest(const char *workload) {
    return workload && workload[0] && !starts_with(workload, WORKLOAD_CONDITION);
}

const char *workload_difference(const char *before, const char *after) {
    const char *sides[] = {before ? before : "", after ? after : ""};
    if (strcmp(sides[0], sides[1]) == 0) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (strcmp(sides[i], WORKLOAD_UNDIVIDED_THREADS) == 0) {
            return "from 1.9, Google Benchmark no longer divides the time by the threads";
        }
        if (starts_with(sides[i], WORKLOAD_EXIT_STATUS)) {
            return "the command's exit status changed";
        }
        if (starts_with(sides[i], WORKLOAD_COMMAND)) {
            return COMMAND_EDITED;
        }
    }
    return before && after ? "the workload changed" : NULL;
}

static double summarize(const timing *measured, double (*statistic)(double *, size_t)) {
    double *values = heap_zeroed(measured->count, sizeof *values);
    for (size_t i = 0; i < measured->count; i++) {
        values[i] = measured->repetitions[i].value;
    }
    double result = statistic(values, measured->count);
    free(values);
    return result;
}

double *timing_by_process(const timing *measured, size_t *processes) {
    double *medians = heap_zeroed(measured->count, sizeof *medians);
    *processes = 0;
    for (size_t first = 0; first < measured->count;) {
        timing part = {.repetitions = &measured->repetitions[first]};
        while (first + part.count < measured->count &&
               part.repetitions[part.count].process == part.repetitions[0].process) {
            part.count++;
        }
        medians[(*processes)++] = summarize(&part, median);
        first += part.count;
    }
    return medians;
}

double timing_median(const timing *measured) {
    if (measured->count == 0) {
        double given = measured->aggregates.median;
        return given > 0 ? given : measured->aggregates.mean;
    }
    size_t processes = 0;
    double *medians = timing_by_process(measured, &processes);
    double centre = median(medians, processes);
    free(medians);
    return centre;
}

double timing_spread(const timing *measured) {
    double deviation = measured->count > 1 ? summarize(measured, robust_deviation)
                                           : measured->aggregates.deviation;
    if (deviation == 0) {
        return measured->count > 1 ? 0 : NAN;
    }
    return deviation / timing_median(measured);
}

double timing_repetitions(const timing *measured) {
    return measured->count > 0 ? (double)measured->count : fmax(1, measured->aggregates.count);
}
