#include "history/report/changes_text.h"

#include "base/output/markdown.h"
#include "base/output/table.h"
#include "history/report/caption.h"
#include "history/report/movers.h"
#include "history/report/verdict_table.h"

#include <string.h>

enum {
    MOST_OPEN_ROWS = 30,
    MOST_ROWS = 300, /* GitHub takes 65,536 characters in a comment */
};

typedef enum column {
    NAME,
    OLD,
    NEW,
    CHANGE,
    BAR,
    VERDICT,
    COLUMNS
} column;

static const char *const headings[COLUMNS] = {"benchmark", "old", "new", "change", "", "verdict"};

static bool has_several_machines(const json_t *changes) {
    return json_array_size(json_object_get(changes, "machines")) > 1;
}

/* The caller frees the cells. */
static void fill_row(spar_text *cells, const json_t *summary, const json_t *entry,
                     const json_t *movers) {
    char *caption = benchmark_caption(summary, entry);
    text_add(&cells[NAME], caption);
    free(caption);
    if (has_several_machines(json_object_get(summary, "comparison"))) {
        spar_printf(&cells[NAME], " on %s", member_or_empty(entry, "machine_label"));
    }
    text_add(&cells[OLD], format_figure(entry, "old_seconds", "old_value").text);
    text_add(&cells[NEW], format_figure(entry, "new_seconds", "new_value").text);
    text_add(&cells[CHANGE], format_change(member_number(entry, "ratio")).text);
    text_add_bar(&cells[BAR], entry, movers);
    spar_printf(&cells[VERDICT], "%s%s%s%s", member_or_empty(entry, "verdict"),
                json_object_get(entry, "advisory") ? " (advisory)" : "",
                member_text(entry, "note") ? ": " : "", member_or_empty(entry, "note"));
}

/* The mean takes in noise too, so it never stands without the verdicts. */
static char *headline(const json_t *changes) {
    char *overall = overall_change(changes, changes);
    const char *until = member_text(changes, "new_name");
    size_t totals[SPEED_VERDICTS] = {[SPEED_FAILED] = member_count(changes, "failed"),
                                     [SPEED_REGRESSION] = member_count(changes, "regressions"),
                                     [SPEED_IMPROVEMENT] = member_count(changes, "improvements")};
    spar_text moved = {0};
    text_add_totals(&moved, totals);
    const char *rest =
        member_count(changes, "compared") ? "; no clear change in any benchmark" : "";
    char *words =
        heap_format("%s %s%s%s: %s%s%s", until ? "From" : "Since",
                    member_or_empty(changes, "old_name"), until ? " to " : "", until ? until : "",
                    overall, moved.length ? "; " : rest, text_string(&moved));
    text_free(&moved);
    free(overall);
    return words;
}

/* The method, each machine's own figure, and the notes. */
static string_list remarks(const json_t *summary, const json_t *changes) {
    string_list lines = {0};
    const json_t *machines = json_object_get(changes, "machines");
    for (size_t i = 0; i < json_array_size(machines); i++) {
        const json_t *machine = json_array_get(machines, i);
        char *overall = overall_change(changes, machine);
        bool is_alone = !has_several_machines(changes);
        char *line = heap_format("On %s: %s%s%s.", member_or_empty(machine, "label"),
                                 is_alone ? "" : overall, is_alone ? "" : "; ",
                                 member_or_empty(machine, "totals"));
        string_list_take(&lines, line);
        free(overall);
    }
    size_t count = member_count(changes, "compared");
    char *method = heap_format(
        "Overall is the geometric mean of %zu ratio%s. The threshold for a verdict is %g%%.", count,
        count == 1 ? "" : "s", member_number(summary, "threshold"));
    if (count > 0) {
        string_list_add(&lines, method);
    }
    free(method);
    member_strings(changes, "notes", &lines);
    return lines;
}

static void print_table(const json_t *summary, const json_t *movers) {
    table rows = {.alignment = "lrrrll"};
    if (json_array_size(movers) > 0) {
        table_add_headings(&rows, headings);
    }
    for (size_t i = 0; i < json_array_size(movers); i++) {
        const json_t *entry = json_array_get(movers, i);
        spar_text cells[COLUMNS] = {0};
        fill_row(cells, summary, entry, movers);
        for (column at = 0; at < COLUMNS; at++) {
            table_add(&rows, at < BAR ? STYLE_PLAIN : verdict_style(verdict_of(entry)), "%s",
                      text_string(&cells[at]));
            text_free(&cells[at]);
        }
    }
    table_print(&rows);
}

static void print_findings(const json_t *findings) {
    table rows = {.alignment = "ll"};
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *found = json_array_get(findings, i);
        char *caption = finding_caption(found);
        table_add(&rows, member_is(found, "change", "came") ? STYLE_BAD : STYLE_GOOD, "%s",
                  finding_change(found));
        table_add(&rows, STYLE_PLAIN, "%s: %s", member_or_empty(found, "verdict"), caption);
        free(caption);
    }
    fputs(json_array_size(findings) ? "\n" : "", stdout);
    table_print(&rows);
}

static void add_run(spar_text *text, const char *title, const char *name, const char *date) {
    char *words = strcmp(name, date) == 0 ? heap_copy(date) : heap_format("%s, of %s", name, date);
    text_add_field(text, title, words);
    free(words);
}

void changes_print_text(const json_t *summary) {
    const json_t *changes = json_object_get(summary, "comparison");
    json_t *movers = ranked_movers(changes);
    print_table(summary, movers);
    json_decref(movers);
    print_findings(json_object_get(changes, "findings"));
    spar_text text = {0};
    char *title = headline(changes);
    text_add(&text, "\n");
    text_add_styled(&text, wants_colour(stdout) ? STYLE_STRONG : STYLE_PLAIN, title);
    text_add(&text, "\n");
    free(title);
    add_run(&text, "old run", member_or_empty(changes, "old"),
            member_or_empty(changes, "old_date"));
    add_run(&text, "new run", member_or_empty(changes, "new"),
            member_or_empty(changes, "new_date"));
    string_list lines = remarks(summary, changes);
    for (size_t i = 0; i < lines.count; i++) {
        text_add_field(&text, i ? "" : "speed", lines.items[i]);
    }
    string_list_free(&lines);
    text_add_field(&text, "report", member_text(summary, "report"));
    fputs(text_string(&text), stdout);
    text_free(&text);
}

static void print_markdown_rows(const json_t *summary, const json_t *movers, size_t first,
                                size_t end) {
    for (column at = 0; at < COLUMNS; at++) {
        printf("| %s ", headings[at]);
    }
    puts("|\n|---|--:|--:|--:|---|---|");
    for (size_t i = first; i < end; i++) {
        spar_text cells[COLUMNS] = {0};
        fill_row(cells, summary, json_array_get(movers, i), movers);
        putchar('|');
        for (column at = 0; at < COLUMNS; at++) {
            markdown_print_cell(text_string(&cells[at]));
            text_free(&cells[at]);
        }
        putchar('\n');
    }
    putchar('\n');
}

static bool is_news(const json_t *entry) {
    return verdict_of(entry) <= SPEED_IMPROVEMENT || verdict_of(entry) == SPEED_MISSING;
}

/* What has changed is in plain view, and the rest is folded away. */
static void print_markdown_tables(const json_t *summary, const json_t *movers) {
    size_t count = json_array_size(movers);
    size_t shown = 0;
    while (shown < count && shown < MOST_OPEN_ROWS && is_news(json_array_get(movers, shown))) {
        shown++;
    }
    if (shown > 0) {
        print_markdown_rows(summary, movers, 0, shown);
    }
    if (shown < count) {
        printf("<details><summary>%zu %sbenchmark%s</summary>\n\n", count - shown,
               shown ? "more " : "", count - shown > 1 ? "s" : "");
        print_markdown_rows(summary, movers, shown, count < MOST_ROWS ? count : MOST_ROWS);
        fputs(count > MOST_ROWS ? "The rest are in the full report.\n\n" : "", stdout);
        puts("</details>\n");
    }
}

static void print_markdown_findings(const json_t *summary, const json_t *findings) {
    fputs(json_array_size(findings) ? "### Findings\n\n" : "", stdout);
    for (size_t i = 0; i < json_array_size(findings) && i < MOST_OPEN_ROWS; i++) {
        const json_t *found = json_array_get(findings, i);
        bool is_new = member_is(found, "change", "came");
        char *caption = finding_caption(found);
        printf("- **%s** ", finding_change(found));
        markdown_print_plain(member_or_empty(found, "verdict"));
        fputs(": ", stdout);
        markdown_print_plain(caption);
        fputs(is_new ? ", since " : ", gone by ", stdout);
        markdown_print_commit(member_text(summary, "commit_url"),
                              member_or_empty(found, !is_new                        ? "fixed_in"
                                                     : member_text(found, "commit") ? "commit"
                                                                                    : "since"));
        putchar('\n');
        free(caption);
    }
    if (json_array_size(findings) > MOST_OPEN_ROWS) {
        printf("\n%zu more are in the full report.\n", json_array_size(findings) - MOST_OPEN_ROWS);
    }
}

static void print_markdown_run(const json_t *summary, const char *name, const char *date) {
    if (strcmp(name, date) != 0) {
        markdown_print_commit(member_text(summary, "commit_url"), name);
        fputs(" on ", stdout);
    }
    markdown_print_day(date);
}

void changes_print_markdown(const json_t *summary) {
    const json_t *changes = json_object_get(summary, "comparison");
    char *title = headline(changes);
    fputs("## ", stdout);
    markdown_print_plain(title);
    free(title);
    fputs("\n\nThis compares the run of ", stdout);
    print_markdown_run(summary, member_or_empty(changes, "old"),
                       member_or_empty(changes, "old_date"));
    fputs(" with that of ", stdout);
    print_markdown_run(summary, member_or_empty(changes, "new"),
                       member_or_empty(changes, "new_date"));
    puts(".\n");
    string_list lines = remarks(summary, changes);
    markdown_print_list(&lines, lines.count);
    string_list_free(&lines);
    json_t *movers = ranked_movers(changes);
    print_markdown_tables(summary, movers);
    json_decref(movers);
    print_markdown_findings(summary, json_object_get(changes, "findings"));
}
