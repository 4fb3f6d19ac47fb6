/* hyperfine's --export-json. Version 1 has an array for each quantity, and version 2 an object for
 * each run. */
#include "bench/readers/reading.h"

#include "base/json/json.h"

#include <math.h>
#include <string.h>

/* What a run counts as once hyperfine has taken the shell's time off it and clamped it to 0. No
 * process starts in less, and unlike 0 it has a logarithm. */
#define SHORTEST_RUN 1e-6

enum {
    BY_SIGNAL = 256 /* stands for the null that is written in place of an exit status */
};

static const char *const version_2_keys[METRICS] = {[METRIC_WALL_TIME] = "time_wall_clock",
                                                    [METRIC_CPU_TIME] = "time_cpu",
                                                    [METRIC_INSTRUCTIONS] = "instructions",
                                                    [METRIC_PEAK_MEMORY] = "memory_peak_resident",
                                                    [METRIC_RATE] = ""};

static const json_t *runs_of(const json_t *row) {
    const json_t *measurements = json_object_get(row, "measurements");
    return measurements ? measurements : json_object_get(row, "times");
}

static int status_of(const json_t *row, size_t run) {
    const json_t *code = json_object_get(json_array_get(runs_of(row), run), "exit_code");
    code = code ? code : json_array_get(json_object_get(row, "exit_codes"), run);
    double status = json_number_value(code);
    return json_is_null(code) || status < 0 || status >= BY_SIGNAL ? BY_SIGNAL : (int)status;
}

static int usual_status(const json_t *row) {
    size_t counts[BY_SIGNAL + 1] = {0};
    for (size_t run = 0; run < json_array_size(runs_of(row)); run++) {
        counts[status_of(row, run)]++;
    }
    int usual = 0;
    for (int status = 1; status <= BY_SIGNAL; status++) {
        usual = counts[status] > counts[usual] ? status : usual;
    }
    return usual;
}

/* NAN in any unit but the base units that hyperfine exports. */
static double figure_in(const json_t *quantity, const char *key) {
    bool is_base = !member_text(quantity, "unit") || member_is(quantity, "unit", "second") ||
                   member_is(quantity, "unit", "byte");
    return is_base ? member_number(quantity, key) : NAN;
}

static double value_of(const json_t *row, size_t run, metric measured) {
    const json_t *entry = json_array_get(runs_of(row), run);
    if (json_is_object(entry)) {
        return figure_in(json_object_get(entry, version_2_keys[measured]), "value");
    }
    return measured == METRIC_WALL_TIME && json_is_number(entry) ? json_number_value(entry) : NAN;
}

static void read_run(reading *from, const json_t *row, size_t run, const char *name) {
    int status = status_of(row, run);
    char *workload = status ? heap_format(WORKLOAD_EXIT_STATUS "%d", status) : NULL;
    for (metric each = 0; each < METRICS; each++) {
        double value = value_of(row, run, each);
        if (each == METRIC_WALL_TIME && value == 0) {
            add_warning(from, name, "runs of 0 s are counted as 1 us; give hyperfine --shell=none");
            value = SHORTEST_RUN;
        }
        timing *item = add_repetition(from, name, each, value);
        if (item) {
            keep_text(&item->workload, workload);
        }
    }
    if (status) {
        add_warning(from, name, "counted, although its usual exit status is not 0");
    }
    free(workload);
}

static void read_row(reading *from, const json_t *row, const char *name) {
    int usual = usual_status(row);
    if (usual == BY_SIGNAL) {
        add_failure(from, name, "the command failed");
        return;
    }
    for (size_t run = 0; run < json_array_size(runs_of(row)); run++) {
        if (status_of(row, run) == usual) {
            read_run(from, row, run, name);
        } else {
            leave_out(from, name, "the command failed in some runs");
        }
    }
    if (!timings_find(from->sweep, name, METRIC_WALL_TIME)) {
        const json_t *summary = json_object_get(json_object_get(row, "summary"), "time_wall_clock");
        summary = summary ? summary : row;
        add_wall_summary(from, name,
                         (aggregates){figure_in(summary, "median"), figure_in(summary, "mean"),
                                      figure_in(summary, "stddev"), figure_in(summary, "count")});
    }
    if (usual == 0) {
        double cpu = member_number(row, "user") + member_number(row, "system");
        add_aggregates(from, name, METRIC_CPU_TIME, (aggregates){.mean = cpu});
    }
}

/* Version 1 asks the system for the peak of all the commands that it has run so far. So a value
 * that only repeats `*earlier_peak` says nothing of this command. */
static void read_memory(reading *from, const json_t *row, const char *name, double *earlier_peak) {
    const json_t *values = json_object_get(row, "memory_usage_byte");
    const timing *time = timings_find(from->sweep, name, METRIC_WALL_TIME);
    const char *workload = time ? time->workload : NULL;
    bool has_time = time != NULL;
    int usual = usual_status(row);
    double peak = *earlier_peak;
    for (size_t run = 0; run < json_array_size(values); run++) {
        double value = json_number_value(json_array_get(values, run));
        peak = fmax(peak, value);
        if (has_time && value > 0 && value != *earlier_peak && status_of(row, run) == usual) {
            timing *item = add_figure(from, name, METRIC_PEAK_MEMORY, value);
            if (item) {
                keep_text(&item->workload, workload);
            }
        }
    }
    if (has_time && values && peak > 0 && !timings_find(from->sweep, name, METRIC_PEAK_MEMORY)) {
        add_warning(
            from, name,
            "its peak memory is not counted, since hyperfine 1 repeats an earlier command's; "
            "give it a hyperfine run of its own");
    }
    *earlier_peak = peak;
}

static const char *title_of(const json_t *row) {
    return member_text(row, member_text(row, "name") ? "name" : "command");
}

/* A scan under one --command-name is told apart by its parameters, since a value may be added. */
static char *name_of(reading *from, const json_t *row, size_t place, bool is_shared) {
    spar_text name = {0};
    text_add(&name, title_of(row));
    const char *key = NULL;
    json_t *value = NULL;
    json_t *parameters = is_shared ? json_object_get(row, "parameters") : NULL;
    json_object_foreach(parameters, key, value) {
        const char *text =
            json_is_object(value) ? member_text(value, "value") : json_string_value(value);
        spar_printf(&name, " %s=%s", key, text ? text : "");
    }
    char *distinct = distinct_name(from, text_string(&name), (double)place);
    text_free(&name);
    return distinct;
}

/* Version 1 writes a --command-name in place of the command. Version 2 gives both. */
static void keep_command(reading *from, const json_t *row, const char *name) {
    if (member_text(row, "name") && timings_find(from->sweep, name, METRIC_WALL_TIME)) {
        keep_text(&timings_enter(from->sweep, name, METRIC_WALL_TIME)->command,
                  member_text(row, "command"));
    }
}

bool read_hyperfine(reading *from, const json_t *document) {
    const json_t *rows = json_object_get(document, "results");
    keep_program(from->sweep, "hyperfine");
    keep_date(from->sweep, member_text(json_object_get(document, "metadata"), "start_time"));
    json_t *is_shared = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *title = title_of(json_array_get(rows, i));
        if (!title) {
            json_decref(is_shared);
            return FAIL(from->error, STATUS_USAGE, "%s: results[%zu] has no \"command\"",
                        from->source, i);
        }
        json_object_set_new(is_shared, title, json_boolean(json_object_get(is_shared, title)));
    }
    double peak = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        char *name = name_of(from, row, i, json_is_true(json_object_get(is_shared, title_of(row))));
        read_row(from, row, name);
        read_memory(from, row, name, &peak);
        keep_command(from, row, name);
        free(name);
    }
    json_decref(is_shared);
    return true;
}
