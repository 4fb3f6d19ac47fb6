#include "bench/stats/metric.h"

#include "base/json/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define BYTES "bytes"

typedef enum metric_role {
    ROLE_FIGURE,
    ROLE_COUNTER,
    ROLE_COST,
    ROLES,
} metric_role;

typedef struct metric_facts {
    const char *name;
    metric_kind kind;
    metric_role role;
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
    json_t *places[ROLES]; /* by name */
} own;

static const metric_facts *facts_of(metric measured) {
    return metric_is_built_in(measured) ? &BUILT_IN[measured] : &own.items[measured - METRICS];
}

double seconds_per(const char *unit) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ps", 1e-12},
                 {"ns", 1e-9},
                 {"us", 1e-6},
                 {"\u00B5s", 1e-6},
                 {"\u03BCs", 1e-6},
                 {"ms", 1e-3},
                 {"s", 1},
                 {"m", 60},
                 {"min", 60},
                 {"nsec", 1e-9},
                 {"usec", 1e-6},
                 {"msec", 1e-3},
                 {"sec", 1},
                 {"secs", 1},
                 {"second", 1},
                 {"nanoseconds", 1e-9},
                 {"microseconds", 1e-6},
                 {"milliseconds", 1e-3},
                 {"seconds", 1},
                 {"minutes", 60}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        /* Only a word is the same in capitals: "Ms" and "M" are not "ms" and "m". */
        if ((strlen(unit) > 3 ? strcasecmp : strcmp)(unit, units[i].name) == 0) {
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
    } units[] = {{"B", 1},        {"byte", 1},        {BYTES, 1},         {"kB", 1e3},
                 {"MB", 1e6},     {"GB", 1e9},        {"KiB", 0x1p10},    {"MiB", 0x1p20},
                 {"GiB", 0x1p30}, {"kilobytes", 1e3}, {"megabytes", 1e6}, {"gigabytes", 1e9}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcasecmp(unit, units[i].name) == 0) {
            return units[i].bytes;
        }
    }
    return NAN;
}

/* The time below the line, as the millisecond of "ops/ms"; NAN if there is none. */
static double period_of(const char *unit) {
    const char *slash = strrchr(unit, '/');
    return slash ? seconds_per(slash + 1) : NAN;
}

static bool is_rate(const char *name) {
    static const char *const words[] = {"fps", "qps", "rps", "tps", "iops", "Hz"};
    bool is_one = false;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        is_one |= strcasecmp(name, words[i]) == 0;
    }
    return is_one || !isnan(period_of(name)) || ends_with(name, "_per_sec") ||
           ends_with(name, "_per_second");
}

/* It goes by the last word above the line, as "ns" in p99-ns/op. */
static metric_kind kind_by_name(const char *name) {
    if (is_rate(name)) {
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

bool unit_is_known(const char *unit) {
    return kind_by_name(unit) != MEASURES_OTHER;
}

static metric own_metric(const char *name, metric_role role) {
    json_t **places = &own.places[role];
    if (!json_object_get(*places, name)) {
        *places = *places ? *places : json_object();
        json_object_set_new_nocheck(*places, name, json_integer((json_int_t)own.count));
        own.items = heap_grow(own.items, own.count, sizeof *own.items);
        own.items[own.count++] = (metric_facts){heap_copy(name), kind_by_name(name), role};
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
    return known < METRICS ? known : own_metric(name, ROLE_FIGURE);
}

static metric metric_of_rate(const char *amount, double period, double *scale) {
    double bytes = bytes_per(amount);
    char *name = heap_format("%s/s", isnan(bytes) ? amount : BYTES);
    metric rate = metric_named(name);
    free(name);
    *scale = (isnan(bytes) ? 1 : bytes) / period;
    return rate;
}

static metric metric_of_amount(const char *amount, double *scale) {
    double seconds = seconds_per(amount);
    double bytes = bytes_per(amount);
    *scale = !isnan(seconds) ? seconds : !isnan(bytes) ? bytes : 1;
    return !isnan(seconds) ? METRIC_WALL_TIME : metric_named(isnan(bytes) ? amount : BYTES);
}

metric metric_of_unit(const char *unit, double *scale) {
    const char *slash = strrchr(unit, '/');
    char *above = heap_format("%.*s", slash ? (int)(slash - unit) : 0, unit);
    bool is_time_of_one =
        !isnan(seconds_per(above)) && (ends_with(unit, "/op") || ends_with(unit, "/iter"));
    metric measured = isnan(period_of(unit))
                          ? metric_of_amount(is_time_of_one ? above : unit, scale)
                          : metric_of_rate(above, period_of(unit), scale);
    free(above);
    return measured;
}

/* Names are keys in the JSON and the history, so a counter cannot share one that is built in. */
metric metric_of_counter(const char *name) {
    char *distinct = heap_format("%s%s", name, built_in_named(name) < METRICS ? " counter" : "");
    metric counter = own_metric(distinct, ROLE_COUNTER);
    free(distinct);
    return counter;
}

metric metric_as_cost(metric measured) {
    metric_kind kind = metric_kind_of(measured);
    bool is_already = kind == MEASURES_TIME || kind == MEASURES_SIZE;
    return is_already || metric_is_built_in(measured)
               ? measured
               : own_metric(metric_name(measured), ROLE_COST);
}

const char *metric_name(metric measured) {
    return facts_of(measured)->name;
}

metric_kind metric_kind_of(metric measured) {
    return facts_of(measured)->kind;
}

bool metric_is_counter(metric measured) {
    return facts_of(measured)->role == ROLE_COUNTER;
}

bool metric_is_cost(metric measured) {
    return facts_of(measured)->role == ROLE_COST;
}

bool metric_answers_to(metric measured, const char *word) {
    if (metric_is_counter(measured)) {
        return metric_of_counter(word) == measured || strcmp(word, metric_name(measured)) == 0;
    }
    return strcmp(word, "time") == 0 ? measured == METRIC_WALL_TIME
                                     : strcmp(metric_name(metric_of_unit(word, &(double){0})),
                                              metric_name(measured)) == 0;
}

int metric_order(metric a, metric b) {
    if (metric_is_built_in(a) || metric_is_built_in(b)) {
        return (a > b) - (a < b);
    }
    int order = metric_is_counter(a) - metric_is_counter(b);
    order = order ? order : (int)metric_kind_of(a) - (int)metric_kind_of(b);
    order = order ? order : strcmp(metric_name(a), metric_name(b));
    return order ? order : metric_is_cost(a) - metric_is_cost(b);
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
