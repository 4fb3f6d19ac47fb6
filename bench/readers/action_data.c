/* github-action-benchmark's data.js: for each suite, a list of runs, oldest first. */
#include "bench/readers/reading.h"

#include "base/json/json.h"

#include <math.h>
#include <string.h>

/* In seconds since 1970: the end of the year 9998, past which a date cannot be written. */
#define LAST_DATE 253370764799.0

/* What the value measures, which is converted to that metric's unit; METRICS if it is none. */
static metric convert(const char *unit, const char *tool, double *value) {
    char *stem = heap_format("%.*s", (int)strcspn(unit, "/ \t"), unit);
    double seconds = seconds_per(stem);
    double bytes = 0;
    uint64_t size = 0;
    char *one = heap_format("1%s", strcmp(stem, "bytes") == 0 ? "" : stem);
    if (stem[0] && !strchr(unit, '/') && parse_size(one, &size)) {
        bytes = (double)size;
    }
    free(one);
    free(stem);
    if (strcmp(unit, "iter/sec") == 0) { /* pytest's mean time, turned over */
        *value = 1 / *value;
        return METRIC_WALL_TIME;
    }
    if (strcmp(tool, "customBiggerIsBetter") == 0 || starts_with(unit, "ops/") ||
        ends_with(unit, "/s") || ends_with(unit, "/sec")) {
        return METRIC_RATE;
    }
    if (!isnan(seconds) || bytes > 0) {
        *value *= isnan(seconds) ? bytes : seconds;
        return isnan(seconds) ? METRIC_PEAK_MEMORY : METRIC_WALL_TIME;
    }
    return strcmp(unit, "instructions") == 0 ? METRIC_INSTRUCTIONS : METRICS;
}

/* Warnings go to `file`, so that each is given once however many runs have it. */
static void read_benches(reading *file, reading *run, const json_t *entry) {
    const json_t *benches = json_object_get(entry, "benches");
    for (size_t i = 0; i < json_array_size(benches); i++) {
        const json_t *bench = json_array_get(benches, i);
        double value = member_number(bench, "value");
        metric measured =
            convert(member_or_empty(bench, "unit"), member_or_empty(entry, "tool"), &value);
        const char *name = member_or_empty(bench, "name");
        if (measured == METRICS) {
            leave_out(file, name, "its unit is not of time, instructions, memory or a rate");
        } else if (!add_repetition(run, name, measured, value)) {
            leave_out(file, name, "some values are not numbers above 0");
        }
    }
}

static bool read_entry(reading *from, const char *suite, const json_t *entry) {
    double date = member_number(entry, "date") / 1000;
    if (!(date >= 1 && date <= LAST_DATE)) {
        return false;
    }
    timings sweep = {.date = (int64_t)date};
    read_benches(from, &(reading){&sweep}, entry);
    if (sweep.count > 0) {
        keep_text(&sweep.suite, suite);
        keep_text(&sweep.commit, member_text(json_object_get(entry, "commit"), "id"));
        timings *all = from->sweep;
        all->runs = heap_grow(all->runs, all->run_count, sizeof *all->runs);
        all->runs[all->run_count++] = sweep;
        from->usable += sweep.count;
    }
    return true;
}

/* For `compare`, the file stands for the last run of each suite. */
static void take_as_latest(reading *from, const timings *run, size_t suite) {
    for (const timing *item = run->items; item < run->items + run->count; item++) {
        char *name = distinct_name(from, item->name, (double)suite);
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
