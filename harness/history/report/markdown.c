/* A summary short enough for a comment on a pull request. */
#include "history/report/report.h"

#include "base/json/json.h"
#include "base/output/markdown.h"
#include "history/report/caption.h"
#include "history/report/changes_text.h"
#include "history/report/verdict_table.h"
#include "result/unchecked.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROWS = 30,
    MOST_FINDINGS = 10,
};

static void print_member(const char *before, const json_t *object, const char *key) {
    fputs(before, stdout);
    markdown_print_plain(member_or_empty(object, key));
}

/* The commit itself once it is known, and until then the first slow run's. */
static const char *since_of(const json_t *step) {
    return member_or_empty(step, member_text(step, "commit") ? "commit" : "since");
}

/* Each step of a regression that came in several has its own commit. */
static void print_since(const json_t *summary, const json_t *entry) {
    const char *address = member_text(summary, "commit_url");
    json_t *steps = open_steps(entry);
    size_t count = json_array_size(steps);
    putchar(' ');
    for (size_t i = 0; count > 1 && i < count; i++) {
        const json_t *step = json_array_get(steps, i);
        fputs(i ? ", " : "", stdout);
        markdown_print_commit(address, since_of(step));
        printf(" (%s)", format_change(member_number(step, "ratio")).text);
    }
    if (count <= 1 && member_text(entry, "since")) {
        markdown_print_commit(address, since_of(entry));
    } else if (count <= 1) {
        markdown_print_day(member_or_empty(entry, "baseline_date"));
    }
    fputs(count > 0 && json_is_true(json_object_get(entry, "missing")) ? "; no longer run |" : " |",
          stdout);
    json_decref(steps);
}

static void print_verdict(const json_t *entry) {
    printf(" %s%s", member_or_empty(entry, "verdict"),
           json_object_get(entry, "advisory") ? " (advisory)" : "");
    if (json_is_real(json_object_get(entry, "accepted"))) {
        printf(", after an accepted %s", format_change(member_number(entry, "accepted")).text);
    }
    if (json_is_true(json_object_get(entry, "stale"))) {
        fputs("; stale, from ", stdout);
        markdown_print_day(member_or_empty(entry, "date"));
    }
    fputs(" |", stdout);
}

static void print_row(const json_t *summary, const json_t *entry) {
    double speedup = member_number(entry, "speedup");
    char *caption = benchmark_caption(summary, entry);
    fputs("|", stdout);
    markdown_print_cell(caption);
    print_verdict(entry);
    markdown_print_cell(format_figure(entry, "seconds", "value").text);
    markdown_print_cell(format_change(member_number(entry, "ratio")).text);
    markdown_print_cell(isnan(speedup) ? "" : format_factor(speedup).text);
    print_since(summary, entry);
    markdown_print_cell(member_or_empty(entry, "machine_label"));
    putchar('\n');
    free(caption);
}

static void print_benchmarks(const json_t *summary, const json_t *benchmarks) {
    puts("| benchmark | verdict | time | change | speed-up | since | machine "
         "|\n|---|---|--:|--:|--:|---|---|");
    json_t *entries = ranked_entries(benchmarks);
    size_t count = json_array_size(entries);
    for (size_t i = 0; i < count && i < MOST_ROWS; i++) {
        print_row(summary, json_array_get(entries, i));
    }
    if (count > MOST_ROWS) {
        printf("\n%zu more are in the full report.\n", count - MOST_ROWS);
    }
    putchar('\n');
    json_decref(entries);
}

/* The function's name becomes a code span, in which nothing is special but a backtick. */
static void print_sentence(const json_t *step) {
    const char *sentence = member_or_empty(step, "sentence");
    const char *name = member_text(json_array_get(json_object_get(step, "functions"), 0), "name");
    char *quoted = heap_format("; `%s` ", name ? name : "");
    const char *place = name && !strpbrk(name, "`\n") ? strstr(sentence, quoted) : NULL;
    char *start =
        heap_format("%.*s", (int)(place ? (size_t)(place - sentence) : strlen(sentence)), sentence);
    spar_text span = {0};
    text_add_printable(&span, quoted, place ? strlen(quoted) : 0);
    fputs("- ", stdout);
    markdown_print_plain(start);
    fputs(text_string(&span), stdout);
    markdown_print_plain(place ? place + strlen(quoted) : "");
    char *others = name_sharers(step);
    fputs(others ? "; the same holds for " : "", stdout);
    markdown_print_plain(others ? others : "");
    free(others);
    putchar('\n');
    text_free(&span);
    free(start);
    free(quoted);
}

static void print_sentences(const json_t *benchmarks) {
    json_t *entries = ranked_entries(benchmarks);
    size_t printed = 0;
    for (size_t i = 0; i < json_array_size(entries) && printed < MOST_ROWS; i++) {
        json_t *steps = open_steps(json_array_get(entries, i));
        for (size_t at = 0; at < json_array_size(steps); at++) {
            const json_t *step = json_array_get(steps, at);
            if (member_text(step, "sentence") && !member_text(step, "same_cause_as")) {
                print_sentence(step);
                printed++;
            }
        }
        json_decref(steps);
    }
    fputs(printed ? "\n" : "", stdout);
    json_decref(entries);
}

static void print_first_bisect(const json_t *benchmarks) {
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        const char *line = member_text(json_array_get(benchmarks, i), "bisect");
        if (line && !member_text(json_array_get(benchmarks, i), "commit")) {
            puts("To find the commit behind a regression:\n");
            markdown_print_block(line);
            return;
        }
    }
}

static void print_finding(const json_t *summary, const json_t *found) {
    print_member("### ", found, "verdict");
    print_member(": ", found, "solver");
    print_member(member_text(found, "problem") ? " on " : "", found, "problem");
    print_member(", machine ", found, "machine");
    if (member_is(found, "status", "fixed")) {
        puts(" (fixed)\n");
        return;
    }
    if (member_is(found, "status", "ignored")) {
        print_member(" (ignored: ", found, "ignored");
        puts(")\n");
        return;
    }
    puts("\n");
    if (!member_text(found, "replay")) {
        markdown_print_block(member_or_empty(found, "detail"));
        return;
    }
    if (member_text(found, "commit")) {
        fputs("It came with ", stdout);
        markdown_print_commit(member_text(summary, "commit_url"), member_text(found, "commit"));
        print_member(" (", found, "subject");
        puts(").\n");
    }
    markdown_print_block(
        member_or_empty(found, member_text(found, "pattern") ? "pattern" : "input"));
    puts("Replay it with:\n");
    markdown_print_block(member_or_empty(found, "replay"));
}

static void print_stages(const json_t *stages) {
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        print_member("- ", stage, "name");
        print_member(" ", stage, "outcome");
        print_member(" on ", stage, "machine");
        print_member(": ", stage, "summary");
        puts(i + 1 < json_array_size(stages) ? "" : "\n");
    }
}

static void print_unchecked(const json_t *summary) {
    unchecked_list list = {0};
    unchecked_read(&list, json_object_get(summary, "unchecked"));
    string_list lines = unchecked_lines(&list);
    markdown_print_list(&lines, MOST_FINDINGS);
    string_list_free(&lines);
    unchecked_free(&list);
}

static void print_machines(const json_t *machines) {
    size_t count = json_array_size(machines);
    for (size_t i = 0; count > 1 && i < count; i++) {
        print_member("- **", json_array_get(machines, i), "label");
        print_member("**: ", json_array_get(machines, i), "headline");
        puts(i + 1 < count ? "" : "\n");
    }
}

void report_print_markdown(const json_t *summary) {
    if (json_object_get(summary, "comparison")) {
        changes_print_markdown(summary);
        return;
    }
    const json_t *latest = json_object_get(summary, "latest");
    print_member("## ", summary, "headline");
    puts("\n");
    print_machines(json_object_get(summary, "machines"));
    printf("Run %.0f, ", member_number(summary, "runs"));
    markdown_print_plain(member_or_empty(latest, "date"));
    print_member(" on ", latest, "machine");
    fputs(member_text(latest, "commit") ? ", commit " : "", stdout);
    markdown_print_commit(member_text(summary, "commit_url"), member_or_empty(latest, "commit"));
    puts(".\n");
    print_stages(json_object_get(summary, "stages"));
    print_unchecked(summary);
    const json_t *benchmarks = json_object_get(summary, "benchmarks");
    if (json_array_size(benchmarks) > 0) {
        printf("Benchmarks: %s (threshold %g%%).\n\n", member_or_empty(summary, "totals"),
               member_number(summary, "threshold"));
        print_sentences(benchmarks);
        print_benchmarks(summary, benchmarks);
        print_first_bisect(benchmarks);
    }
    const json_t *findings = json_object_get(summary, "findings");
    for (size_t i = 0; i < json_array_size(findings) && i < MOST_FINDINGS; i++) {
        print_finding(summary, json_array_get(findings, i));
    }
}
