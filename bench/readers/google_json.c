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
    sweep->counting = (int)fmin((double)member_count(context, "spar_counting"), INT_MAX);
    keep_program(sweep, member_text(context, "executable"));
    keep_cpus(sweep, member_number(context, "num_cpus"));
    keep_date(sweep, member_text(context, "date"));
}

/* The row's aggregate, or NULL for a repetition. Files from before Google Benchmark 1.5 have only
 * the suffix of `name` to tell it by. */
static const char *aggregate_of(const json_t *row, char *name) {
    const char *type = member_text(row, "run_type");
    if (type && strcmp(type, "aggregate") != 0) {
        return NULL;
    }
    const char *kind = member_text(row, "aggregate_name");
    const char *suffix = member_text(row, "run_name") && kind ? NULL : google_cut_aggregate(name);
    if (suffix) {
        return suffix;
    }
    return type && !kind ? "" : kind;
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
    const char *threads = strstr(name, "/threads:");
    bool is_threaded = member_number(row, "threads") > 1 ||
                       (threads && strtol(threads + strlen("/threads:"), NULL, 10) > 1);
    return is_threaded && strverscmp(version, "1.9") >= 0 && version[0] <= '9'
               ? WORKLOAD_UNDIVIDED_THREADS
               : NULL;
}

static void read_figures(reading *from, const json_t *row, google_row *read, double scale) {
    double items = member_number(row, "items_per_second");
    read->values[METRIC_WALL_TIME] = member_number(row, "real_time") * scale;
    read->values[METRIC_CPU_TIME] = member_number(row, "cpu_time") * scale;
    read->values[METRIC_INSTRUCTIONS] = member_number(row, "INSTRUCTIONS");
    read->values[METRIC_PEAK_MEMORY] = member_number(row, "max_bytes_used");
    read->values[METRIC_RATE] = items > 0 ? items : member_number(row, "bytes_per_second");
    read->repetitions = member_number(row, "repetitions");
    google_add_row(from, read);
}

/* Returns what is wrong with the row, or NULL. */
static const char *read_row(reading *from, const json_t *row, const json_t *context) {
    const char *written = member_text(row, member_text(row, "run_name") ? "run_name" : "name");
    const char *unit = member_text(row, "time_unit");
    double scale = seconds_per(unit ? unit : "ns");
    if (!written || isnan(scale)) {
        return written ? "has a \"time_unit\" other than ns, us, ms or s" : "has no \"name\"";
    }
    char *plain = heap_copy(written);
    const char *aggregate = aggregate_of(row, plain);
    char *name = distinct_name(from, plain, fmax(0, member_number(row, "family_index")));
    if (json_is_true(json_object_get(row, "error_occurred"))) {
        const char *message = member_text(row, "error_message");
        add_failure(from, name, message ? message : "failed");
    } else if (json_is_true(json_object_get(row, "skipped"))) {
        const char *message = member_text(row, "skip_message");
        leave_out(from, name, message ? message : "skipped");
    } else {
        google_row read = {name, aggregate, workload_of(row, context, name)};
        /* In spar's own sweeps an iteration is always one case, and rates go by the wall time. */
        read.knows_work = member_text(context, "spar_version") || json_object_get(row, "spar_work");
        read.work = member_number(row, "spar_work");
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
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *fault = read_row(from, json_array_get(rows, i), context);
        if (fault) {
            return FAIL(from->error, STATUS_USAGE, "%s: benchmarks[%zu] %s", from->source, i,
                        fault);
        }
    }
    return true;
}
