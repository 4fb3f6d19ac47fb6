/* What the fields of Google Benchmark's and hyperfine's documents mean. */
#include "timings/timings.h"

#include "base/text.h"
#include "timings/date.h"
#include "json/lenient_json.h"

#include <math.h>
#include <string.h>

typedef struct reader {
    timings *sweep;
    bool labels_are_digests; /* in other projects a label is free text, and may vary */
    json_t *namesakes;       /* for each name, the different benchmarks that bear it */
    size_t usable;
} reader;

/* The bounds keep every ratio of two times, and its square, finite. */
static bool is_time(double seconds) {
    return seconds > 1e-30 && seconds < 1e30;
}

static timing *timing_for(reader *from, const char *name) {
    timings *sweep = from->sweep;
    from->usable++;
    if (!timings_find(sweep, name)) {
        json_object_set_new(sweep->index, name, json_integer((json_int_t)sweep->count));
        sweep->items = heap_grow(sweep->items, sweep->count, sizeof *sweep->items);
        sweep->items[sweep->count++] = (timing){.name = heap_copy(name)};
    }
    return &sweep->items[json_integer_value(json_object_get(sweep->index, name))];
}

static timing *add_repetition(reader *from, const char *name, double seconds) {
    timing *measured = timing_for(from, name);
    measured->repetitions =
        heap_grow(measured->repetitions, measured->count, sizeof *measured->repetitions);
    measured->repetitions[measured->count++] = (repetition){seconds, from->sweep->processes};
    return measured;
}

static void add_aggregate(reader *from, const char *name, const char *kind, double seconds,
                          double count) {
    if (!is_time(seconds)) {
        return;
    }
    if (strcmp(kind, "median") == 0) {
        timing_for(from, name)->aggregates.median = seconds;
    } else if (strcmp(kind, "mean") == 0) {
        timing_for(from, name)->aggregates.mean = seconds;
    } else if (strcmp(kind, "stddev") == 0 && timings_find(from->sweep, name)) {
        timing *measured = timing_for(from, name);
        measured->aggregates.deviation = seconds;
        measured->aggregates.count = count >= 2 && count < 1e9 ? count : 2;
    }
}

static void leave_out(reader *from, const char *name, const char *why) {
    char *line = heap_format("%s: %s", name, why);
    if (!string_list_has(&from->sweep->left_out, line)) {
        string_list_add(&from->sweep->left_out, line);
    }
    free(line);
}

/* Both tools let different benchmarks share a name; the second becomes "NAME #2". */
static char *distinct_name(reader *from, const char *name, double identity) {
    json_t *known = json_object_get(from->namesakes, name);
    if (!known) {
        known = json_array();
        json_object_set_new(from->namesakes, name, known);
    }
    size_t place = 0;
    while (place < json_array_size(known) &&
           json_real_value(json_array_get(known, place)) != identity) {
        place++;
    }
    if (place == json_array_size(known)) {
        json_array_append_new(known, json_real(identity));
    }
    return place == 0 ? heap_copy(name) : heap_format("%s #%zu", name, place + 1);
}

static void keep_text(char **field, const char *text) {
    if (text && !*field) {
        *field = heap_copy(text);
    }
}

static void read_context(reader *from, const json_t *context) {
    timings *sweep = from->sweep;
    const char *commit = member_text(context, "spar_commit");
    keep_text(&sweep->commit, commit && strcmp(commit, "unknown") != 0 ? commit : NULL);
    keep_text(&sweep->host, member_text(context, "host_name"));
    keep_text(&sweep->cpu, member_text(context, "spar_cpu"));
    keep_text(&sweep->isa, member_text(context, "spar_isa"));
    keep_text(&sweep->compiler, member_text(context, "spar_compiler"));
    keep_text(&sweep->flags, member_text(context, "spar_flags"));
    const char *executable = member_text(context, "executable");
    keep_text(&sweep->program, executable ? basename(executable) : NULL);
    double cpus = member_number(context, "num_cpus");
    sweep->cpus = cpus >= 1 && cpus < 1e6 ? (int)cpus : sweep->cpus;
    const char *date = member_text(context, "date");
    if (date && sweep->date == 0) {
        date_parse(date, strlen(date), &sweep->date);
    }
    from->labels_are_digests = member_text(context, "spar_compiler") != NULL;
}

static double seconds_per(const char *unit) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(unit, units[i].name) == 0) {
            return units[i].seconds;
        }
    }
    return NAN;
}

/* The row's aggregate, or NULL for a repetition. Cuts the aggregate's suffix off `name`, which is
 * all that files from before Google Benchmark 1.5 have to tell it by. */
static const char *split_aggregate(const json_t *row, char *name) {
    static const char *const kinds[] = {"mean", "median", "stddev", "cv", "BigO", "RMS"};
    const char *type = member_text(row, "run_type");
    if (type && strcmp(type, "aggregate") != 0) {
        return NULL;
    }
    const char *kind = member_text(row, "aggregate_name");
    char *suffix = member_text(row, "run_name") && kind ? NULL : strrchr(name, '_');
    for (size_t i = 0; suffix && i < COUNT_OF(kinds); i++) {
        if (strcmp(suffix + 1, kinds[i]) == 0) {
            *suffix = '\0';
            return kinds[i];
        }
    }
    return type && !kind ? "" : kind;
}

static const char *why_skipped(const json_t *row) {
    if (json_is_true(json_object_get(row, "error_occurred"))) {
        const char *message = member_text(row, "error_message");
        return message ? message : "failed";
    }
    if (json_is_true(json_object_get(row, "skipped"))) {
        const char *message = member_text(row, "skip_message");
        return message ? message : "skipped";
    }
    return NULL;
}

/* Each row reader returns what is wrong with the row, or NULL. */
static const char *read_google_row(reader *from, const json_t *row) {
    const char *written = member_text(row, member_text(row, "run_name") ? "run_name" : "name");
    const char *unit = member_text(row, "time_unit");
    double scale = seconds_per(unit ? unit : "ns");
    if (!written || isnan(scale)) {
        return written ? "has a \"time_unit\" other than ns, us, ms or s" : "has no \"name\"";
    }
    char *plain = heap_copy(written);
    const char *aggregate = split_aggregate(row, plain);
    char *name = distinct_name(from, plain, fmax(0, member_number(row, "family_index")));
    double seconds = member_number(row, "real_time") * scale;
    if (why_skipped(row)) {
        leave_out(from, name, why_skipped(row));
    } else if (aggregate) {
        add_aggregate(from, name, aggregate, seconds, member_number(row, "repetitions"));
    } else if (!is_time(seconds)) {
        leave_out(from, name, "\"real_time\" is not a number above 0");
    } else {
        const char *digest = from->labels_are_digests ? member_text(row, "label") : NULL;
        keep_text(&add_repetition(from, name, seconds)->workload, digest);
    }
    free(name);
    free(plain);
    return NULL;
}

static const char *read_hyperfine_row(reader *from, const json_t *row, size_t place) {
    const char *written = member_text(row, "command");
    if (!written) {
        return "has no \"command\"";
    }
    char *name = distinct_name(from, written, (double)place);
    const json_t *times = json_object_get(row, "times");
    const json_t *exit_codes = json_object_get(row, "exit_codes");
    size_t usable_before = from->usable;
    for (size_t i = 0; i < json_array_size(times); i++) {
        const json_t *code = json_array_get(exit_codes, i); /* null after a signal */
        double seconds = json_number_value(json_array_get(times, i));
        if (code && (!json_is_number(code) || json_number_value(code) != 0)) {
            leave_out(from, name, "the command failed");
        } else if (is_time(seconds)) {
            add_repetition(from, name, seconds);
        }
    }
    static const char *const kinds[] = {"mean", "median", "stddev"};
    for (size_t i = 0; json_array_size(times) == 0 && i < COUNT_OF(kinds); i++) {
        add_aggregate(from, name, kinds[i], member_number(row, kinds[i]), NAN);
    }
    if (from->usable == usable_before) {
        leave_out(from, name, "no usable time");
    }
    free(name);
    return NULL;
}

bool timings_add(timings *sweep, const json_t *document, const char *source, failure *error) {
    bool is_google = json_is_array(json_object_get(document, "benchmarks"));
    const char *list = is_google ? "benchmarks" : "results";
    const json_t *rows = json_object_get(document, list);
    if (!json_is_array(rows)) {
        return FAIL(error, STATUS_USAGE,
                    "%s: expected the \"benchmarks\" of Google Benchmark's JSON or the \"results\" "
                    "of hyperfine's",
                    source);
    }
    sweep->index = sweep->index ? sweep->index : json_object();
    reader from = {.sweep = sweep, .namesakes = json_object()};
    read_context(&from, json_object_get(document, "context"));
    keep_text(&sweep->program, is_google ? NULL : "hyperfine");
    const char *fault = NULL;
    size_t place = 0;
    for (; !fault && place < json_array_size(rows); place++) {
        const json_t *row = json_array_get(rows, place);
        fault = is_google ? read_google_row(&from, row) : read_hyperfine_row(&from, row, place);
    }
    json_decref(from.namesakes);
    sweep->processes++;
    if (fault) {
        return FAIL(error, STATUS_USAGE, "%s: %s[%zu] %s", source, list, place - 1, fault);
    }
    bool explained = sweep->left_out.count > 0;
    return from.usable > 0 ||
           FAIL(error, STATUS_USAGE, "%s: no benchmark has a usable time%s%s", source,
                explained ? "; " : "", explained ? sweep->left_out.items[0] : "");
}
