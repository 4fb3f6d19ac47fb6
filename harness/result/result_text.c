#include "result/result_text.h"

#include "base/output/style.h"
#include "result/finding_text.h"

#include <string.h>

static void print_line(style look, char *line) {
    spar_text shown = {0};
    text_add_styled(&shown, wants_colour(stdout) ? look : STYLE_PLAIN, line);
    puts(text_string(&shown));
    text_free(&shown);
    free(line);
}

void findings_print(const run_result *run) {
    for (size_t i = 0; i < run->problem_count; i++) {
        const problem_result *result = &run->problems[i];
        for (size_t at = 0; at < result->finding_count; at++) {
            finding_print(&result->findings[at], result->name);
        }
    }
}

void notes_print(const run_result *run) {
    for (size_t i = 0; i < run->problem_count; i++) {
        const problem_result *result = &run->problems[i];
        for (size_t at = 0; at < result->notes.count; at++) {
            print_line(STYLE_PLAIN, heap_format("%s: %s", result->name, result->notes.items[at]));
        }
    }
}

static bool is_noted(const run_result *run, const unchecked_item *item) {
    bool is_there = false;
    for (size_t i = 0; i < run->problem_count; i++) {
        is_there |= string_list_has(&run->problems[i].notes, item->why);
    }
    return is_there;
}

/* A problem's notes have been printed with it. */
void unchecked_print_reasons(const run_result *run) {
    unchecked_list untold = {0};
    for (size_t i = 0; i < run->unchecked.count; i++) {
        if (!is_noted(run, &run->unchecked.items[i])) {
            unchecked_add_all(&untold, &(unchecked_list){&run->unchecked.items[i], 1});
        }
    }
    string_list lines = unchecked_lines(&untold);
    for (size_t i = 0; i < lines.count; i++) {
        print_line(STYLE_PLAIN, heap_copy(lines.items[i]));
    }
    string_list_free(&lines);
    unchecked_free(&untold);
}

void unchecked_print(const run_result *run, exit_status status) {
    const unchecked_list *list = &run->unchecked;
    if (list->count == 0) {
        return;
    }
    if (list->count > 1 ||
        strcmp(list->items->why, NOT_TIMED) == 0) { /* else the last line says it all */
        unchecked_print_reasons(run);
    }
    const char *outcome = status == STATUS_OK        ? "ok, but"
                          : status == STATUS_FINDING ? "failed, and"
                                                     : "incomplete:";
    char *summary = unchecked_summary(list, run->judged + timings_benchmark_count(&run->timings));
    print_line(status == STATUS_OK ? STYLE_WARNING : STYLE_BAD,
               heap_format("%s %s", outcome, summary));
    free(summary);
}
