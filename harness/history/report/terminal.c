/* The summary as a person reads it at the end of a night. */
#include "history/report/report.h"

#include "base/heap.h"
#include "base/json/json.h"
#include "base/output/table.h"
#include "history/report/caption.h"
#include "history/report/changes_text.h"
#include "history/report/verdict_table.h"

#include <string.h>

static void add_note_rows(table *rows, const char *notes) {
    for (const char *line = notes; *line;) {
        size_t width = strcspn(line, "\n");
        for (int column = 0; column < 4; column++) {
            table_add(rows, STYLE_PLAIN, "%s", "");
        }
        table_add(rows, STYLE_FAINT, "%.*s", (int)width, line);
        line += width + (line[width] == '\n');
    }
}

static void print_stages(const json_t *stages) {
    table rows = {.alignment = "lllrl"};
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        bool skipped = member_is(stage, "outcome", "skipped");
        style look = member_is(stage, "outcome", "done") ? STYLE_GOOD : STYLE_BAD;
        table_add(&rows, STYLE_STRONG, "%s", member_or_empty(stage, "name"));
        table_add(&rows, skipped ? STYLE_WARNING : look, "%s", member_or_empty(stage, "outcome"));
        table_add(&rows, STYLE_FAINT, "on %s", member_or_empty(stage, "machine"));
        table_add(&rows, STYLE_PLAIN, "%s",
                  skipped ? "" : format_duration(member_number(stage, "seconds")).text);
        table_add(&rows, STYLE_PLAIN, "%s", member_or_empty(stage, "summary"));
        add_note_rows(&rows, member_or_empty(stage, "notes"));
    }
    table_print(&rows);
    fputs(json_array_size(stages) ? "\n" : "", stdout);
}

/* Anything longer is left to the page and the replay command. */
static void add_if_short(spar_text *text, const char *name, const char *value) {
    const size_t longest = 400;
    for (const char *line = value && strlen(value) <= longest ? value : ""; *line; name = "") {
        size_t width = strcspn(line, "\n");
        char *copy = heap_format("%.*s", (int)width, line);
        text_add_field(text, name, copy);
        free(copy);
        line += width + (line[width] == '\n');
    }
}

static void add_title(spar_text *text, style look, const char *kind, const char *subject) {
    text_add_styled(text, wants_colour(stdout) ? look : STYLE_PLAIN, kind);
    text_add(text, ": ");
    text_add_styled(text, STYLE_PLAIN, subject);
}

static void add_ignored(spar_text *text, const json_t *found) {
    char *subject =
        heap_format("%s on %s (%s)\n\n", member_or_empty(found, "verdict"),
                    member_or_empty(found, "problem"), member_or_empty(found, "ignored"));
    add_title(text, STYLE_FAINT, "ignored", subject);
    free(subject);
}

static void add_functions(spar_text *text, const json_t *step) {
    const size_t most = 5;
    const json_t *functions = json_object_get(step, "functions");
    for (size_t i = 0; i < json_array_size(functions) && i < most; i++) {
        const json_t *function = json_array_get(functions, i);
        char *line =
            heap_format("%s: %s to %s instructions", member_or_empty(function, "name"),
                        format_metric(METRIC_INSTRUCTIONS, member_number(function, "old")).text,
                        format_metric(METRIC_INSTRUCTIONS, member_number(function, "new")).text);
        text_add_field(text, i ? "" : "grew", line);
        free(line);
    }
}

static void add_finding(spar_text *text, const json_t *found, const char *tonight) {
    bool is_open = member_is(found, "status", "open");
    if (member_is(found, "status", "ignored")) {
        add_ignored(text, found);
        return;
    }
    if (!is_open && !member_is(found, "fixed_date", tonight)) {
        return;
    }
    char *subject = finding_caption(found);
    add_title(text, is_open ? STYLE_BAD : STYLE_GOOD,
              is_open ? member_or_empty(found, "verdict") : "fixed", subject);
    text_add(text, "\n");
    free(subject);
    if (is_open) {
        add_if_short(text, "input",
                     member_text(found, member_text(found, "pattern") ? "pattern" : "input"));
        text_add_field(text, "function", member_text(found, "function"));
        add_if_short(text, "expected", member_text(found, "expected"));
        add_if_short(text, "actual", member_text(found, "actual"));
    }
    if (is_open &&
        member_text(found, "against")) { /* the two may differ only in what does not show */
        add_if_short(text, "changed", member_text(found, "detail"));
    }
    if (is_open && !member_text(found, "replay")) {
        add_if_short(text, "message", member_text(found, "detail"));
    }
    text_add_field(text, "machine", member_text(found, "machine"));
    text_add_field(text, "since", member_text(found, "since"));
    text_add_field(text, "commit",
                   member_text(found, member_text(found, "commit") ? "commit" : "search"));
    text_add_field(text, "", member_text(found, "subject"));
    text_add_field(text, "replay", member_text(found, "replay"));
    text_add(text, "\n");
}

static void add_cause(spar_text *text, const json_t *step) {
    char *others = name_sharers(step);
    text_add_field(text, "confirmed", member_text(step, "sentence"));
    add_functions(text, step);
    text_add_field(text, "also in", others);
    free(others);
}

static void add_steps(spar_text *text, const json_t *entry) {
    json_t *steps = open_steps(entry);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        if (json_array_size(steps) > 1) {
            text_add_field(text, "step", format_change(member_number(step, "ratio")).text);
        }
        if (member_text(step, "same_cause_as")) {
            text_add_field(text, "cause as", member_text(step, "same_cause_as"));
        } else {
            add_cause(text, step);
        }
        text_add_field(text, "old tools", member_text(step, "old_build"));
        text_add_field(text, "new tools", member_text(step, "new_build"));
        if (member_text(step, "commit")) {
            text_add_field(text, "commit", member_text(step, "commit"));
        } else {
            text_add_field(text, "since", member_text(step, "since"));
            text_add_field(text, "last good", member_text(step, "last_good"));
            text_add_field(text, "bisect", member_text(step, "bisect"));
        }
    }
    json_decref(steps);
}

static void add_regression(spar_text *text, const json_t *summary, const json_t *entry) {
    bool is_new = json_is_true(json_object_get(entry, "new"));
    char *caption = benchmark_caption(summary, entry);
    if (json_object_get(entry, "advisory")) {
        add_title(text, STYLE_WARNING, "advisory regression", caption);
    } else {
        add_title(text, STYLE_BAD, is_new ? "new regression" : "regression", caption);
    }
    free(caption);
    spar_printf(text, " %s%s%s to %s)\n", format_change(member_number(entry, "ratio")).text,
                json_is_true(json_object_get(entry, "confirmed"))
                    ? " side by side (the nights went from "
                    : " (",
                format_figure(entry, "old_seconds", "old_value").text,
                format_figure(entry, "new_seconds", "new_value").text);
    text_add_field(text, "machine", member_text(entry, "machine_label"));
    if (json_is_true(json_object_get(entry, "missing"))) {
        text_add_field(text, "note", "it is no longer being run");
    }
    add_steps(text, entry);
    text_add_field(text, "accept", member_text(entry, "accept"));
    text_add(text, "\n");
}

static void add_machines(spar_text *text, const json_t *machines) {
    size_t count = json_array_size(machines);
    for (size_t i = 0; i < count; i++) {
        const json_t *machine = json_array_get(machines, i);
        char *line = heap_format("%s%s%s", member_or_empty(machine, "label"), count > 1 ? ": " : "",
                                 count > 1 ? member_or_empty(machine, "headline") : "");
        text_add_field(text, i ? "" : "on", line);
        free(line);
    }
}

void report_print_text(const json_t *summary) {
    if (json_object_get(summary, "comparison")) {
        changes_print_text(summary);
        return;
    }
    print_stages(json_object_get(summary, "stages"));
    spar_text text = {0};
    const json_t *findings = json_object_get(summary, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        add_finding(&text, json_array_get(findings, i),
                    member_or_empty(json_object_get(summary, "latest"), "date"));
    }
    const json_t *benchmarks = json_object_get(summary, "benchmarks");
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        json_t *regressed = regressed_metrics(json_array_get(benchmarks, i));
        for (size_t each = 0; each < json_array_size(regressed); each++) {
            add_regression(&text, summary, json_array_get(regressed, each));
        }
        json_decref(regressed);
    }
    style look = member_is(summary, "status", "clear") ? STYLE_GOOD : STYLE_BAD;
    text_add_styled(&text, wants_colour(stdout) ? look : STYLE_PLAIN,
                    member_or_empty(summary, "headline"));
    text_add(&text, "\n");
    add_machines(&text, json_object_get(summary, "machines"));
    text_add_field(&text, "speed", member_text(summary, "totals"));
    text_add_field(&text, "report", member_text(summary, "report"));
    fputs(text_string(&text), stdout);
    text_free(&text);
}
