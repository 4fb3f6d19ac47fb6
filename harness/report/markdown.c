/* A summary short enough for a comment on a pull request. */
#include "report/report.h"

#include "report/verdict_table.h"
#include "json/lenient_json.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    MOST_ROWS = 30,
    MOST_FINDINGS = 10,
    LONGEST_BLOCK = 2000,
};

/* Punctuation that Markdown, HTML or a forge's links and mentions could act on is escaped. */
static void print_plain(const char *value) {
    spar_text shown = {0};
    text_add_printable(&shown, value, strlen(value));
    const char *text = text_string(&shown);
    for (const char *at = text; *at; at++) {
        bool in_word = at > text && isalnum((uint8_t)at[-1]) && isalnum((uint8_t)at[1]);
        if (strchr("<>&", *at)) {
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", stdout);
        } else if (*at == '@' || *at == '#') {
            printf("%c&#8203;", *at);
        } else if (strchr("\\`*[]|~$!", *at) || (*at == '_' && !in_word) ||
                   starts_with(at, "://")) {
            printf("\\%c", *at);
        } else {
            putchar(*at == '\n' || *at == '\t' ? ' ' : *at);
        }
    }
    text_free(&shown);
}

/* Indented, because no content can close such a block, as it could a fence. */
static void print_block(const char *value) {
    spar_text shown = {0};
    text_add_printable(&shown, value, strnlen(value, LONGEST_BLOCK));
    for (const char *line = text_string(&shown); *line;) {
        size_t width = strcspn(line, "\n");
        printf("    %.*s\n", (int)width, line);
        line += width + (line[width] == '\n');
    }
    puts(strlen(value) > LONGEST_BLOCK ? "    ...\n" : "");
    text_free(&shown);
}

static void print_member(const char *before, const json_t *object, const char *key) {
    fputs(before, stdout);
    print_plain(member_or_empty(object, key));
}

static void print_cell(const char *value) {
    fputs(" ", stdout);
    print_plain(value);
    fputs(" |", stdout);
}

static void print_row(const json_t *benchmark) {
    double speedup = member_number(benchmark, "speedup");
    fputs("|", stdout);
    print_cell(member_or_empty(benchmark, "name"));
    print_cell(member_or_empty(benchmark, "verdict"));
    print_cell(format_duration(member_number(benchmark, "seconds")).text);
    print_cell(format_change(member_number(benchmark, "ratio")).text);
    print_cell(isnan(speedup) ? "" : format_factor(speedup).text);
    print_cell(member_or_empty(benchmark, "since"));
    putchar('\n');
}

/* The worst first, for as long as there is room. */
static void print_benchmarks(const json_t *benchmarks) {
    puts("| benchmark | verdict | time | change | speed-up | since |\n|---|---|--:|--:|--:|---|");
    size_t shown = 0;
    for (speed_verdict each = 0; each < SPEED_VERDICTS; each++) {
        for (size_t i = 0; i < json_array_size(benchmarks) && shown < MOST_ROWS; i++) {
            if (member_is(json_array_get(benchmarks, i), "verdict", speed_verdict_name(each))) {
                print_row(json_array_get(benchmarks, i));
                shown++;
            }
        }
    }
    if (shown < json_array_size(benchmarks)) {
        printf("\n%zu more are in the full report.\n", json_array_size(benchmarks) - shown);
    }
    putchar('\n');
}

static void print_first_bisect(const json_t *benchmarks) {
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        const char *line = member_text(json_array_get(benchmarks, i), "bisect");
        if (line) {
            puts("To find the commit behind a regression:\n");
            print_block(line);
            return;
        }
    }
}

static void print_finding(const json_t *found) {
    print_member("### ", found, "verdict");
    print_member(": ", found, "solver");
    print_member(" on ", found, "problem");
    if (member_is(found, "status", "fixed")) {
        puts(" (fixed)\n");
        return;
    }
    puts("\n");
    print_block(member_or_empty(found, "input"));
    puts("Replay it with:\n");
    print_block(member_or_empty(found, "replay"));
}

static void print_stages(const json_t *stages) {
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        print_member("- ", stage, "name");
        print_member(" ", stage, "outcome");
        print_member(": ", stage, "summary");
        puts(i + 1 < json_array_size(stages) ? "" : "\n");
    }
}

void report_print_markdown(const json_t *summary) {
    const json_t *latest = json_object_get(summary, "latest");
    printf("## %s\n\nRun %.0f, ", member_or_empty(summary, "headline"),
           member_number(summary, "runs"));
    print_plain(member_or_empty(latest, "date"));
    print_member(" on ", latest, "machine");
    print_member(member_text(latest, "commit") ? ", commit " : "", latest, "commit");
    puts(".\n");
    print_stages(json_object_get(summary, "stages"));
    const json_t *benchmarks = json_object_get(summary, "benchmarks");
    if (json_array_size(benchmarks) > 0) {
        printf("Benchmarks: %s (threshold %g%%).\n\n", member_or_empty(summary, "totals"),
               member_number(summary, "threshold"));
        print_benchmarks(benchmarks);
        print_first_bisect(benchmarks);
    }
    const json_t *findings = json_object_get(summary, "findings");
    for (size_t i = 0; i < json_array_size(findings) && i < MOST_FINDINGS; i++) {
        print_finding(json_array_get(findings, i));
    }
}
