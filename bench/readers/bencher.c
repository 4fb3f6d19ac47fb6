/* Bencher Metric Format. Version 0 is {BENCHMARK: {MEASURE: {"value": N}}}. In version 1 a
 * benchmark is an array of {"parameters": {...}, "measures": {MEASURE: {STATISTIC: N}}}. */
#include "bench/readers/reading.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* The file gives no units. Those of Bencher's usual measures are known. */
static metric metric_of_measure(const char *measure, double *scale) {
    static const struct {
        const char *slug, *name, *unit;
    } usual[] = {{"latency", "Latency", "ns"},
                 {"throughput", "Throughput", "ops/s"},
                 {"file-size", "File Size", "bytes"},
                 {"instructions", "Instructions", "instructions"}};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (strcmp(measure, usual[i].slug) == 0 || strcasecmp(measure, usual[i].name) == 0) {
            return metric_of_unit(usual[i].unit, scale);
        }
    }
    *scale = 1;
    return metric_named(measure);
}

static bool is_build_time(const char *measure) {
    return strcmp(measure, "build-time") == 0 || strcasecmp(measure, "Build Time") == 0;
}

/* The bounds beside a value may be a range or an interval, so they are not used. */
static double centre_of(const json_t *statistics) {
    static const char *const keys[] = {"value", "median", "typical", "mean"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (json_object_get(statistics, keys[i])) {
            return member_figure(statistics, keys[i]);
        }
    }
    return NAN;
}

/* A build's time is the benchmark's wall time, unless that has a latency too. */
static void read_measures(reading *from, const char *name, json_t *measures) {
    bool has_latency = json_object_get(measures, "latency") || json_object_get(measures, "Latency");
    const char *measure = NULL;
    json_t *statistics = NULL;
    json_object_foreach(measures, measure, statistics) {
        double scale = 1;
        metric measured = !is_build_time(measure) ? metric_of_measure(measure, &scale)
                          : has_latency           ? metric_named("build-seconds")
                                                  : METRIC_WALL_TIME;
        add_figure(from, name, measured, centre_of(statistics) * scale);
    }
    if (json_object_size(measures) == 0) {
        leave_out(from, name, "it has no measures");
    }
}

/* The parameters are a set, so they are put in order. */
static char *name_with_parameters(const char *benchmark, json_t *parameters) {
    string_list words = {0};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(parameters, key, value) {
        string_list_take(&words, json_is_number(value)
                                     ? heap_format(" %s=%.15g", key, json_number_value(value))
                                     : heap_format(" %s=%s", key,
                                                   json_is_string(value) ? json_string_value(value)
                                                   : json_is_true(value) ? "true"
                                                                         : "false"));
    }
    string_list_sort(&words);
    spar_text name = {0};
    text_add(&name, benchmark);
    for (size_t i = 0; i < words.count; i++) {
        text_add(&name, words.items[i]);
    }
    string_list_free(&words);
    return text_release(&name);
}

static json_t *first_member(const json_t *object) {
    return json_object_iter_value(json_object_iter((json_t *)object));
}

bool is_bencher(const json_t *document) {
    const json_t *first = first_member(document);
    return json_is_object(json_object_get(json_array_get(first, 0), "measures")) ||
           json_object_get(first_member(first), "value");
}

bool read_bencher(reading *from, const json_t *document) {
    const char *benchmark = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)document, benchmark, value) {
        if (json_array_size(value) == 0) {
            read_measures(from, benchmark, value);
        }
        for (size_t i = 0; i < json_array_size(value); i++) {
            const json_t *variant = json_array_get(value, i);
            char *name = name_with_parameters(benchmark, json_object_get(variant, "parameters"));
            read_measures(from, name, json_object_get(variant, "measures"));
            free(name);
        }
    }
    return true;
}
