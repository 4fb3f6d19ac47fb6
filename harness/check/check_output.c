#include "check/check_output.h"

#include "base/output/table.h"
#include "base/units.h"
#include "result/finding_text.h"

#include <inttypes.h>

static void print_submissions(const check_report *report) {
    table rows = {.alignment = "lllll"};
    table_add_headings(&rows, (const char *[]){"submission", "expected", "got", "result", "where"});
    for (size_t i = 0; i < report->submission_count; i++) {
        const submission_result *each = &report->submissions[i];
        table_add(&rows, STYLE_PLAIN, "%s", each->name);
        table_add(&rows, STYLE_PLAIN, "%s", each->expected);
        table_add(&rows, STYLE_PLAIN, "%s", each->actual);
        table_add(&rows, each->ok ? STYLE_GOOD : STYLE_BAD, "%s", each->ok ? "ok" : "UNEXPECTED");
        table_add(&rows, STYLE_FAINT, "%s", each->test);
    }
    table_print(&rows);
}

static void print_record(table *rows, const char *name, label value, const record *best) {
    table_add(rows, STYLE_PLAIN, "  %s", name);
    table_add(rows, STYLE_PLAIN, "%s", value.text);
    table_add(rows, STYLE_FAINT, "%s", best->origin);
}

static void print_summary(const check_report *report, const problem_result *result) {
    spar_text line = {0};
    bool passed = result_status(&report->run, false) == STATUS_OK;
    if (result->finding_count == 0) {
        text_add_styled(&line, passed && wants_colour(stdout) ? STYLE_GOOD : STYLE_PLAIN,
                        passed                    ? "passed"
                        : report->run.interrupted ? "interrupted"
                                                  : "incomplete");
        text_add(&line, ": ");
    }
    spar_printf(&line, "%s distinct case%s", format_count(result->distinct).text,
                result->distinct == 1 ? "" : "s");
    if (report->replayed) {
        spar_printf(&line, " and %s saved", format_count(report->replayed).text);
    }
    printf("%s in %s, seed %" PRIu64 "\n", text_string(&line),
           format_duration(report->run.seconds).text, report->run.seed);
    text_free(&line);
    if (result->finding_count == 0 && report->slowest.origin) {
        table rows = {.alignment = "lrl"};
        print_record(&rows, "slowest", format_duration(report->slowest.value), &report->slowest);
        print_record(&rows, "largest", format_size((uint64_t)report->largest.value),
                     &report->largest);
        print_record(&rows, "most memory", format_size((uint64_t)report->most_memory.value),
                     &report->most_memory);
        table_print(&rows);
    }
}

static void print_notes(const problem_result *result) {
    for (size_t i = 0; i < result->notes.count; i++) {
        spar_text note = {0};
        text_add_styled(&note, STYLE_PLAIN, result->notes.items[i]);
        printf("note: %s\n", text_string(&note));
        text_free(&note);
    }
}

void check_print_text(const check_report *report) {
    const problem_result *result = report->run.problems;
    for (size_t i = 0; i < result->finding_count; i++) {
        if (result->findings[i].file || report->submission_count == 0) {
            finding_print(&result->findings[i], result->name);
        }
    }
    if (report->submission_count > 0) {
        print_submissions(report);
    } else {
        print_summary(report, result);
    }
    print_notes(result);
}

static void set_record(json_t *object, const char *key, const char *unit, json_t *value,
                       const record *best) {
    json_t *entry = json_pack("{so so}", unit, value, "case", json_text(best->origin));
    if (best->origin) {
        json_object_set(object, key, entry);
    }
    json_decref(entry);
}

void check_extend_json(const check_report *report, json_t *document) {
    json_t *problem = json_array_get(json_object_get(document, "problems"), 0);
    json_object_set_new(problem, "replayed", json_integer((json_int_t)report->replayed));
    json_object_set_new(problem, "limits",
                        json_pack("{sf sI sI}", "seconds", report->limits.seconds, "memory",
                                  (json_int_t)report->limits.memory, "output",
                                  (json_int_t)report->limits.output));
    set_record(problem, "slowest", "seconds", json_real(report->slowest.value), &report->slowest);
    set_record(problem, "largest", "bytes", json_integer((json_int_t)report->largest.value),
               &report->largest);
    set_record(problem, "most_memory", "bytes", json_integer((json_int_t)report->most_memory.value),
               &report->most_memory);
    json_t *submissions = json_array();
    for (size_t i = 0; i < report->submission_count; i++) {
        const submission_result *each = &report->submissions[i];
        json_array_append_new(submissions,
                              json_pack("{so ss ss so sb}", "name", json_text(each->name),
                                        "expected", each->expected, "actual", each->actual, "case",
                                        json_text(each->test), "ok", each->ok));
    }
    json_object_set_new(problem, "submissions", submissions);
}
