/* github-action-benchmark's data.js: for each suite, a list of runs, oldest first. And the array of
 * {"name", "value", "unit"} that it takes from a project's own tool, which is one such run. */
#include "bench/readers/google.h"

#include "base/json/json.h"

#include <math.h>
#include <string.h>

/* In seconds since 1970: the end of the year 9998, past which a date cannot be written. */
#define LAST_DATE 253370764799.0

#define BIGGER_IS_BETTER "customBiggerIsBetter"
#define PYTEST_UNIT "iter/sec" /* of its mean time, turned over */

typedef struct conversion {
    metric metric;
    double scale;
} conversion;

/* What earlier releases made of a unit; its scale is NAN if they left it out. */
static conversion former_conversion(const char *unit, const char *tool) {
    if (strcmp(tool, BIGGER_IS_BETTER) == 0 || starts_with(unit, "ops/") || ends_with(unit, "/s") ||
        ends_with(unit, "/sec")) {
        return (conversion){METRIC_RATE, 1};
    }
    char *one = heap_format("1%s", strcmp(unit, "bytes") == 0 ? "" : unit);
    one[strcspn(one, " \t")] = '\0';
    uint64_t size = 0;
    bool is_size = unit[0] && parse_size(one, &size);
    free(one);
    return (conversion){METRIC_PEAK_MEMORY, is_size ? (double)size : NAN};
}

/* The tool says which way is better, and overrules the unit. Where it is a known tool, its rates
 * and sizes are the built-in ones, as they are in its own files. */
static conversion convert(const char *unit, const char *tool) {
    char *stem = heap_format("%.*s", (int)strcspn(unit, "/ \t"), unit);
    bool is_time = !isnan(seconds_per(stem)); /* of anything, such as a frame */
    conversion to = {0};
    to.metric = metric_of_unit(is_time ? stem : unit[0] ? unit : "value", &to.scale);
    free(stem);
    bool is_rate = metric_kind_of(to.metric) == MEASURES_RATE;
    if (strcmp(tool, BIGGER_IS_BETTER) == 0) {
        return is_rate ? to : (conversion){METRIC_RATE, 1};
    }
    if (tool[0] && !starts_with(tool, "custom")) {
        to.metric = is_rate                              ? METRIC_RATE
                    : to.metric == metric_named("bytes") ? METRIC_PEAK_MEMORY
                                                         : to.metric;
    }
    return (conversion){tool[0] ? metric_as_cost(to.metric) : to.metric, to.scale};
}

/* Go's first unit has the rest of the line after it, as in "ns/op\t 16 B/op". Later versions of the
 * action repeat each pair as a bench of its own, called "NAME - UNIT". */
static conversion read_go_bench(reading *run, const char *name, const char *unit, double value) {
    string_list words = split_words(unit);
    conversion first = {METRIC_WALL_TIME, NAN};
    char *ending = heap_format(" - %s", unit);
    for (size_t at = 0; at < words.count; at += 2) {
        conversion to = {0};
        to.metric = metric_of_go_unit(words.items[at], &to.scale);
        first = at == 0 ? to : first;
        if (metric_is_counter(to.metric) && ends_with(name, ending)) {
            char *own = heap_format("%.*s", (int)(strlen(name) - strlen(ending)), name);
            if (!timings_find(run->sweep, own, to.metric)) {
                add_figure(run, own, to.metric, value);
            }
            free(own);
        } else {
            add_figure(run, name, to.metric, (at ? number_at(&words, at - 1) : value) * to.scale);
        }
    }
    free(ending);
    string_list_free(&words);
    return first;
}

static void read_bench(reading *run, const json_t *bench, const char *tool) {
    char *name = heap_copy(member_or_empty(bench, "name"));
    const char *unit = member_or_empty(bench, "unit");
    conversion to = {METRIC_WALL_TIME, NAN};
    if (strcmp(unit, PYTEST_UNIT) == 0 && tool[0]) {
        add_figure(run, name, METRIC_WALL_TIME, 1 / member_figure(bench, "value"));
    } else if (strcmp(tool, "go") == 0 && unit[0]) {
        to = read_go_bench(run, name, unit, member_figure(bench, "value"));
    } else {
        to = convert(unit, tool);
        add_figure(run, name, to.metric, member_figure(bench, "value") * to.scale);
    }
    conversion former = former_conversion(unit, tool);
    double factor = to.scale / former.scale;
    if (tool[0] && !isnan(factor) && (former.metric != to.metric || factor != 1)) {
        timings_add_correction(run->sweep,
                               (correction){name, former.metric, name, to.metric, factor});
    }
    free(name);
}

/* The action stores all of Google Benchmark's statistics as times, but only a centre is one. */
static void read_benches(reading *run, const json_t *benches, const char *tool) {
    size_t count = json_array_size(benches);
    google_listed *listed = heap_zeroed(count, sizeof *listed);
    for (size_t i = 0; i < count; i++) {
        listed[i] = (google_listed){member_or_empty(json_array_get(benches, i), "name"), NAN};
    }
    google_find_statistics(listed, strcmp(tool, "googlecpp") == 0 ? count : 0);
    for (size_t i = 0; i < count; i++) {
        const char *statistic = listed[i].statistic;
        if (!statistic || strcmp(statistic, "mean") == 0 || strcmp(statistic, "median") == 0) {
            read_bench(run, json_array_get(benches, i), tool);
        } else {
            char *name = heap_copy(listed[i].name);
            timings_add_correction(run->sweep, (correction){name, METRIC_WALL_TIME});
            free(name);
        }
    }
    free(listed);
}

static bool read_entry(reading *from, const char *suite, const json_t *entry) {
    double date = member_number(entry, "date") / 1000;
    if (!(date >= 1 && date <= LAST_DATE)) {
        return false;
    }
    timings *all = from->file;
    timings sweep = {.date = (int64_t)date};
    from->sweep = &sweep;
    read_benches(from, json_object_get(entry, "benches"), member_or_empty(entry, "tool"));
    from->sweep = all;
    if (sweep.count == 0) {
        timings_free(&sweep);
        return true;
    }
    keep_text(&sweep.suite, suite);
    keep_text(&sweep.commit, member_text(json_object_get(entry, "commit"), "id"));
    all->runs = heap_grow(all->runs, all->run_count, sizeof *all->runs);
    all->runs[all->run_count++] = sweep;
    return true;
}

/* For `compare`, the file stands for the last run of each suite. */
static void take_as_latest(reading *from, const timings *run, size_t suite) {
    for (const timing *item = run->items; item < run->items + run->count; item++) {
        char *name = scoped_name(from, item->name, (double)suite, (scope){run->suite});
        add_repetition(from, name, item->metric, timing_median(item));
        free(name);
    }
}

bool read_action_data(reading *from, const json_t *document) {
    const char *suite = NULL;
    json_t *entries = NULL;
    json_object_foreach(json_object_get(document, "entries"), suite, entries) {
        size_t before = from->sweep->run_count;
        for (size_t i = 0; i < json_array_size(entries); i++) {
            if (!read_entry(from, suite, json_array_get(entries, i))) {
                return FAIL(from->error, STATUS_USAGE,
                            "%s: entries[\"%s\"][%zu] has no \"date\" in milliseconds since 1970",
                            from->source, suite, i);
            }
        }
        if (from->sweep->run_count > before) {
            take_as_latest(from, &from->sweep->runs[from->sweep->run_count - 1], before);
        }
    }
    return true;
}

bool is_action_custom(const json_t *document) {
    const json_t *first = json_array_get(document, 0);
    return json_object_get(first, "value") && json_object_get(first, "unit");
}

bool read_action_custom(reading *from, const json_t *document) {
    for (size_t i = 0; i < json_array_size(document); i++) {
        if (!member_text(json_array_get(document, i), "name")) {
            return FAIL(from->error, STATUS_USAGE, "%s: [%zu] has no \"name\"", from->source, i);
        }
    }
    read_benches(from, document, "");
    return true;
}
