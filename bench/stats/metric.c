#include "bench/stats/metric.h"

#include "base/json/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define BYTES "bytes"
#define BYTE_RATE "bytes/s"

typedef struct metric_facts {
    const char *name;
    metric_kind kind;
    bool is_counter;
} metric_facts;

static const metric_facts BUILT_IN[METRICS] = {
    [METRIC_WALL_TIME] = {"wall_time", MEASURES_TIME},
    [METRIC_CPU_TIME] = {"cpu_time", MEASURES_TIME},
    [METRIC_INSTRUCTIONS] = {"instructions", MEASURES_TIME},
    [METRIC_PEAK_MEMORY] = {"peak_memory", MEASURES_SIZE},
    [METRIC_RATE] = {"rate", MEASURES_RATE},
};

/* The projects' own, which last as long as the process. */
static struct {
    metric_facts *items;
    size_t count;
    json_t *places[2]; /* by name, for figures and for counters */
} own;

static const metric_facts *facts_of(metric measured) {
    return metric_is_built_in(measured) ? &BUILT_IN[measured] : &own.items[measured - METRICS];
}

double seconds_per(const char *unit) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ps", 1e-12},     {"ns", 1e-9}, {"us", 1e-6}, {"\u00B5s", 1e-6},
                 {"\u03BCs", 1e-6}, {"ms", 1e-3}, {"s", 1},     {"m", 60}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(unit, units[i].name) == 0) {
            return units[i].seconds;
        }
    }
    return NAN;
}

/* NAN for what is not a unit of size. */
static double bytes_per(const char *unit) {
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"B", 1},    {"byte", 1},     {BYTES, 1},      {"kB", 1e3},    {"MB", 1e6},
                 {"GB", 1e9}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcasecmp(unit, units[i].name) == 0) {
            return units[i].bytes;
        }
    }
    return NAN;
}

/* How long the name is without an ending that means "a second"; its whole length if it has none. */
static size_t length_before_rate(const char *name) {
    static const char *const endings[] = {"/s", "/sec", "/second", "_per_sec", "_per_second"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (ends_with(name, endings[i])) {
            return strlen(name) - strlen(endings[i]);
        }
    }
    return strlen(name);
}

/* It goes by the last word above the line, as "ns" in p99-ns/op. */
static metric_kind kind_by_name(const char *name) {
    if (name[length_before_rate(name)]) {
        return MEASURES_RATE;
    }
    char *above = heap_format("%.*s", (int)strcspn(name, "/"), name);
    const char *word = above + strlen(above);
    while (word > above && !strchr("-_ ", word[-1])) {
        word--;
    }
    bool is_time = !isnan(seconds_per(word)) || strcmp(word, "cycles") == 0;
    metric_kind kind = is_time                  ? MEASURES_TIME
                       : isnan(bytes_per(word)) ? MEASURES_OTHER
                                                : MEASURES_SIZE;
    free(above);
    return kind;
}

static metric own_metric(const char *name, bool is_counter) {
    json_t **places = &own.places[is_counter];
    if (!json_object_get(*places, name)) {
        *places = *places ? *places : json_object();
        json_object_set_new_nocheck(*places, name, json_integer((json_int_t)own.count));
        own.items = heap_grow(own.items, own.count, sizeof *own.items);
        own.items[own.count++] = (metric_facts){heap_copy(name), kind_by_name(name), is_counter};
    }
    return METRICS + (metric)json_integer_value(json_object_get(*places, name));
}

/* METRICS if there is none. */
static metric built_in_named(const char *name) {
    metric each = 0;
    while (each < METRICS && strcmp(name, BUILT_IN[each].name) != 0) {
        each++;
    }
    return each;
}

metric metric_named(const char *name) {
    metric known = built_in_named(name);
    return known < METRICS ? known : own_metric(name, false);
}

metric metric_of_unit(const char *unit, double *scale) {
    char *amount = heap_format("%.*s", (int)length_before_rate(unit), unit);
    bool is_rate = unit[strlen(amount)] != '\0';
    double seconds = seconds_per(unit);
    double bytes = bytes_per(amount);
    free(amount);
    *scale = !isnan(seconds) ? seconds : !isnan(bytes) ? bytes : 1;
    return !isnan(seconds) ? METRIC_WALL_TIME
           : isnan(bytes)  ? metric_named(unit)
                           : own_metric(is_rate ? BYTE_RATE : BYTES, false);
}

/* Names are keys in the JSON and the history, so a counter cannot share one that is built in. */
metric metric_of_counter(const char *name) {
    char *distinct = heap_format("%s%s", name, built_in_named(name) < METRICS ? " counter" : "");
    metric counter = own_metric(distinct, true);
    free(distinct);
    return counter;
}

const char *metric_name(metric measured) {
    return facts_of(measured)->name;
}

metric_kind metric_kind_of(metric measured) {
    return facts_of(measured)->kind;
}

bool metric_is_counter(metric measured) {
    return facts_of(measured)->is_counter;
}

bool metric_answers_to(metric measured, const char *word) {
    if (metric_is_counter(measured)) {
        return metric_of_counter(word) == measured || strcmp(word, metric_name(measured)) == 0;
    }
    return strcmp(word, "time") == 0 ? measured == METRIC_WALL_TIME
                                     : metric_of_unit(word, &(double){0}) == measured;
}

int metric_order(metric a, metric b) {
    if (metric_is_built_in(a) || metric_is_built_in(b)) {
        return (a > b) - (a < b);
    }
    int order = metric_is_counter(a) - metric_is_counter(b);
    order = order ? order : (int)metric_kind_of(a) - (int)metric_kind_of(b);
    return order ? order : strcmp(metric_name(a), metric_name(b));
}

/* In full, since a rule may allow no change at all. */
static label format_own(metric measured, double value) {
    label shown;
    if (value >= 1000 && value < 1e18 && metric_kind_of(measured) != MEASURES_RATE) {
        return format_count((uint64_t)llround(value));
    }
    snprintf(shown.text, sizeof shown.text, "%.4g", value);
    return metric_kind_of(measured) == MEASURES_RATE ? format_rate(value) : shown;
}

label format_metric(metric measured, double value) {
    if (isnan(value)) {
        return (label){0};
    }
    uint64_t whole = (uint64_t)fmin(value, 0x1p63);
    switch (measured) {
    case METRIC_WALL_TIME:
    case METRIC_CPU_TIME:
        return format_duration(value);
    case METRIC_INSTRUCTIONS:
        return format_count(whole);
    case METRIC_PEAK_MEMORY:
        return format_size(whole);
    default:
        return format_own(measured, value);
    }
}
