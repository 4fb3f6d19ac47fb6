/* Writes what google_json.c reads. */
#include "bench/stats/timings.h"

#include "bench/stats/date.h"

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

static json_t *row_json(const timings *sweep, const timing *wall, size_t family, size_t index) {
    static const struct {
        const char *key;
        double scale;
    } columns[METRICS] = {[METRIC_WALL_TIME] = {"real_time", 1e9},
                          [METRIC_CPU_TIME] = {"cpu_time", 1e9},
                          [METRIC_INSTRUCTIONS] = {"INSTRUCTIONS", 1},
                          [METRIC_PEAK_MEMORY] = {"max_bytes_used", 1},
                          [METRIC_RATE] = {"items_per_second", 1}};
    json_t *row = row_head(wall->name, family);
    json_object_update_new(row,
                           json_pack("{sI sI si ss si}", "repetitions", (json_int_t)wall->count,
                                     "repetition_index", (json_int_t)index, "iterations", 1,
                                     "time_unit", "ns", "cpu_time", 0));
    for (metric each = 0; each < METRICS; each++) {
        const timing *measured = timings_find(sweep, wall->name, each);
        if (measured && index < measured->count) {
            json_object_set_new(
                row, columns[each].key,
                json_real(measured->repetitions[index].value * columns[each].scale));
        }
    }
    json_object_set_new(row, "spar_work", json_real(wall->work));
    if (wall->workload) {
        json_object_set_new(row, "spar_workload", json_text(wall->workload));
    }
    return row;
}

json_t *timings_to_json(const timings *sweep) {
    json_t *rows = json_array();
    size_t family = 0;
    for (const timing *item = sweep->items; item < sweep->items + sweep->count; item++) {
        for (size_t i = 0; item->metric == METRIC_WALL_TIME && i < item->count; i++) {
            json_array_append_new(rows, row_json(sweep, item, family, i));
        }
        family += item->metric == METRIC_WALL_TIME;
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
