/* Writes what google_json.c reads. */
#include "bench/stats/timings.h"

#include "bench/stats/date.h"

#include <string.h>

static json_t *context_json(const timings *sweep) {
    return json_pack("{ss so so si so so so so so si}", "date", format_date(sweep->date).text,
                     "host_name", json_text(sweep->host), "executable", json_text(sweep->program),
                     "num_cpus", sweep->cpus, "spar_commit",
                     json_text(sweep->commit ? sweep->commit : ""), "spar_cpu",
                     json_text(sweep->cpu), "spar_isa", json_text(sweep->isa), "spar_compiler",
                     json_text(sweep->compiler), "spar_flags", json_text(sweep->flags),
                     "spar_counting", sweep->counting);
}

static json_t *row_head(const char *name, size_t family) {
    return json_pack("{so sI si so ss}", "name", json_text(name), "family_index",
                     (json_int_t)family, "per_family_instance_index", 0, "run_name",
                     json_text(name), "run_type", "iteration");
}

bool is_row_key(const char *key) {
    static const char *const keys[] = {"name",
                                       "family_index",
                                       "per_family_instance_index",
                                       "run_name",
                                       "run_type",
                                       "repetitions",
                                       "repetition_index",
                                       "threads",
                                       "aggregate_name",
                                       "aggregate_unit",
                                       "error_occurred",
                                       "error_message",
                                       "skipped",
                                       "skip_message",
                                       "iterations",
                                       "real_time",
                                       "cpu_time",
                                       "time_unit",
                                       "cpu_coefficient",
                                       "real_coefficient",
                                       "big_o",
                                       "rms",
                                       "label",
                                       "INSTRUCTIONS",
                                       "max_bytes_used",
                                       "items_per_second",
                                       "bytes_per_second"};
    bool is_known = starts_with(key, "spar_");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        is_known |= strcmp(key, keys[i]) == 0;
    }
    return is_known;
}

/* A counter stands where Google Benchmark puts one, if it can. */
static void add_own_value(json_t *row, metric measured, double value) {
    const char *name = metric_name(measured);
    const char *role = metric_is_counter(measured) ? "counter"
                       : metric_is_cost(measured)  ? "cost"
                                                   : NULL;
    if (metric_is_counter(measured) && !is_row_key(name) &&
        json_object_set_new(row, name, json_real(value)) == 0) {
        return;
    }
    if (!json_object_get(row, "spar_metrics")) {
        json_object_set_new(row, "spar_metrics", json_array());
    }
    json_array_append_new(
        json_object_get(row, "spar_metrics"),
        json_pack("{so sf ss*}", "metric", json_text(name), "value", value, "role", role));
}

static void add_value(json_t *row, metric measured, double value) {
    static const struct {
        const char *key;
        double scale;
    } columns[METRICS] = {[METRIC_WALL_TIME] = {"real_time", 1e9},
                          [METRIC_CPU_TIME] = {"cpu_time", 1e9},
                          [METRIC_INSTRUCTIONS] = {"INSTRUCTIONS", 1},
                          [METRIC_PEAK_MEMORY] = {"max_bytes_used", 1},
                          [METRIC_RATE] = {"items_per_second", 1}};
    if (metric_is_built_in(measured)) {
        json_object_set_new(row, columns[measured].key, json_real(value * columns[measured].scale));
    } else {
        add_own_value(row, measured, value);
    }
}

static json_t *row_json(const timings *sweep, const timing *lead, size_t family, size_t index) {
    json_t *row = row_head(lead->name, family);
    json_object_update_new(row,
                           json_pack("{sI sI si ss si si}", "repetitions", (json_int_t)lead->count,
                                     "repetition_index", (json_int_t)index, "iterations", 1,
                                     "time_unit", "ns", "real_time", 0, "cpu_time", 0));
    const timing *measured = NULL;
    for (size_t place = 0; (measured = timings_nth(sweep, lead->name, place)); place++) {
        if (index < measured->count) {
            add_value(row, measured->metric, measured->repetitions[index].value);
        }
    }
    json_object_set_new(row, "spar_work", json_real(lead->work.amount));
    if (lead->work.iterations > 0) {
        json_object_set_new(row, "spar_iterations", json_real(lead->work.iterations));
    }
    if (lead->workload) {
        json_object_set_new(row, "spar_workload", json_text(lead->workload));
    }
    return row;
}

static size_t most_repetitions(const timings *sweep, const char *name) {
    size_t most = 0;
    const timing *measured = NULL;
    for (size_t place = 0; (measured = timings_nth(sweep, name, place)); place++) {
        most = measured->count > most ? measured->count : most;
    }
    return most;
}

json_t *timings_to_json(const timings *sweep) {
    json_t *rows = json_array();
    size_t family = 0;
    for (size_t at = 0; at < sweep->count; at++) {
        const timing *item = &sweep->items[at];
        if (timings_lead(sweep, item->name) != item) {
            continue;
        }
        size_t count = most_repetitions(sweep, item->name);
        for (size_t i = 0; i < count; i++) {
            json_array_append_new(rows, row_json(sweep, item, family, i));
        }
        family++;
    }
    const char *name = NULL;
    json_t *message = NULL;
    json_object_foreach(sweep->failures, name, message) {
        json_t *row = row_head(name, family++);
        json_object_update_new(
            row, json_pack("{sb sO}", "error_occurred", true, "error_message", message));
        json_array_append_new(rows, row);
    }
    json_t *document = json_document();
    json_object_set_new(document, "context", context_json(sweep));
    json_object_set_new(document, "benchmarks", rows);
    return document;
}
