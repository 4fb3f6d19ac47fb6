/* Google Benchmark's --benchmark_out, which is also what `spar bench --json` prints. */
#include "bench/readers/google.h"

#include "base/json/json.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static void read_context(timings *sweep, const json_t *context) {
    const char *commit = member_text(context, "spar_commit");
    keep_text(&sweep->commit, commit && strcmp(commit, "unknown") != 0 ? commit : NULL);
    keep_text(&sweep->host, member_text(context, "host_name"));
    keep_text(&sweep->cpu, member_text(context, "spar_cpu"));
    keep_text(&sweep->isa, member_text(context, "spar_isa"));
    keep_text(&sweep->compiler, member_text(context, "spar_compiler"));
    keep_text(&sweep->flags, member_text(context, "spar_flags"));
    sweep->counting = (int)fmin(fmax(member_number(context, "spar_counting"), 0), INT_MAX);
    keep_program(sweep, member_text(context, "executable"));
    keep_cpus(sweep, member_number(context, "num_cpus"));
    keep_date(sweep, member_text(context, "date"));
}

/* Files from before Google Benchmark 1.5 have only the rows' names to tell their statistics by. The
 * caller frees the list. */
static google_listed *list_rows(const json_t *rows) {
    google_listed *listed = heap_zeroed(json_array_size(rows), sizeof *listed);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        listed[i] = (google_listed){member_or_empty(row, "name"), member_number(row, "iterations")};
    }
    google_find_statistics(listed, json_array_size(rows));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *mark = strrchr(listed[i].name, '_');
        bool is_said = member_is(row, "run_type", "aggregate");
        /* Every benchmark has iterations. */
        bool is_implied = isnan(listed[i].iterations) && mark && google_is_usual(mark + 1);
        if (member_text(row, "run_type") && !is_said) {
            listed[i].statistic = NULL;
        } else if (!listed[i].statistic && mark && (is_said || is_implied)) {
            listed[i].statistic = mark + 1;
        }
    }
    return listed;
}

/* The row's aggregate, or NULL for a repetition. */
static const char *aggregate_of(const json_t *row, const google_listed *listed) {
    bool is_one = member_text(row, "run_type")
                      ? member_is(row, "run_type", "aggregate")
                      : listed->statistic || member_text(row, "aggregate_name");
    const char *kind = member_text(row, "aggregate_name");
    return !is_one ? NULL : kind ? kind : listed->statistic ? listed->statistic : "";
}

static const char *workload_of(const json_t *row, const json_t *context, const char *name) {
    if (member_text(row, "spar_workload")) {
        return member_text(row, "spar_workload");
    }
    if (member_text(context, "spar_compiler")) { /* elsewhere a label is free text, and may vary */
        return member_text(row, "label");
    }
    const char *version = member_or_empty(context, "library_version");
    version += *version == 'v';
    bool is_threaded = member_number(row, "threads") > 1 || threads_named(name) > 1;
    return is_threaded && strverscmp(version, "1.9") >= 0 && version[0] <= '9'
               ? WORKLOAD_UNDIVIDED_THREADS
               : NULL;
}

/* What timings_to_json has no place for among Google Benchmark's keys. */
static void read_own_metrics(reading *from, const json_t *figures, const google_row *read) {
    for (size_t i = 0; i < json_array_size(figures); i++) {
        const json_t *figure = json_array_get(figures, i);
        const char *name = member_or_empty(figure, "metric");
        metric measured = member_is(figure, "role", "counter") ? metric_of_counter(name)
                          : member_is(figure, "role", "cost")  ? metric_as_cost(metric_named(name))
                                                               : metric_named(name);
        google_add_value(from, read, measured, member_number(figure, "value"));
    }
}

static void read_figures(reading *from, const json_t *row, google_row *read, double scale) {
    static const char *const usual[] = {"INSTRUCTIONS", "max_bytes_used", "items_per_second",
                                        "bytes_per_second"};
    read->values[METRIC_WALL_TIME] = member_number(row, "real_time") * scale;
    read->values[METRIC_CPU_TIME] = member_number(row, "cpu_time") * scale;
    read->iterations = member_number(row, "iterations");
    read->repetitions = member_number(row, "repetitions");
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (json_object_get(row, usual[i])) {
            google_take_counter(read, usual[i], member_number(row, usual[i]));
        }
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)row, key, value) {
        /* NaN and Infinity have become arrays. */
        if ((json_is_number(value) || json_is_array(value)) && !is_row_key(key)) {
            google_take_counter(read, key, member_number(row, key));
        }
    }
    google_add_row(from, read);
    read_own_metrics(from, json_object_get(row, "spar_metrics"), read);
}

/* Returns what is wrong with the row, or NULL. */
static const char *read_row(reading *from, const json_t *row, const google_listed *listed,
                            const json_t *context) {
    const char *run_name = member_text(row, "run_name");
    const char *unit = member_text(row, "time_unit");
    double scale = seconds_per(unit ? unit : "ns");
    if (!run_name && !listed->name[0]) {
        return "has no \"name\"";
    }
    if (isnan(scale)) {
        return "has a \"time_unit\" other than ns, us, ms or s";
    }
    char *plain = run_name ? heap_copy(run_name) : google_benchmark_of(listed);
    char *name = distinct_name(from, plain, fmax(0, member_number(row, "family_index")));
    if (!member_text(row, "run_type")) {
        google_correct(from->sweep, listed);
    }
    if (json_is_true(json_object_get(row, "error_occurred"))) {
        const char *message = member_text(row, "error_message");
        add_failure(from, name, message ? message : "failed");
    } else if (json_is_true(json_object_get(row, "skipped"))) {
        const char *message = member_text(row, "skip_message");
        leave_out(from, name, message ? message : "skipped");
    } else {
        google_row read = {name, aggregate_of(row, listed), workload_of(row, context, name)};
        /* In spar's own sweeps an iteration is always one case, and rates go by the wall time. */
        read.is_spars = member_text(context, "spar_version") || json_object_get(row, "spar_work");
        read.work = (work_done){member_number(row, "spar_work"),
                                fmax(0, member_number(row, "spar_iterations"))};
        read_figures(from, row, &read, scale);
    }
    free(name);
    free(plain);
    return NULL;
}

bool read_google_json(reading *from, const json_t *document) {
    const json_t *context = json_object_get(document, "context");
    const json_t *rows = json_object_get(document, "benchmarks");
    read_context(from->sweep, context);
    google_listed *listed = list_rows(rows);
    bool sound = true;
    for (size_t i = 0; sound && i < json_array_size(rows); i++) {
        const char *fault = read_row(from, json_array_get(rows, i), &listed[i], context);
        sound = !fault ||
                FAIL(from->error, STATUS_USAGE, "%s: benchmarks[%zu] %s", from->source, i, fault);
    }
    free(listed);
    return sound;
}
