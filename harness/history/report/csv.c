/* A row for each benchmark, as RFC 4180 has it. */
#include "history/report/report.h"

#include "base/heap.h"
#include "base/text.h"
#include "history/report/movers.h"

#include <string.h>

static void print_text_field(const char *value) {
    spar_text shown = {0};
    text_add_printable(&shown, value, strlen(value));
    /* A spreadsheet runs a cell that starts like a formula, quoted or not, unless ' comes first. */
    const char *start = value + strspn(value, " \n");
    bool is_formula = *start && strchr("=+-@\t\r", *start);
    bool needs_quotes = strpbrk(value, ",;\"\n\t") != NULL;
    printf("%s%s", needs_quotes ? "\"" : "", is_formula ? "'" : "");
    for (const char *at = text_string(&shown); *at; at++) {
        fputs(*at == '"' ? "\"" : "", stdout);
        putchar(*at);
    }
    fputs(needs_quotes ? "\"" : "", stdout);
    text_free(&shown);
}

static void print_row(const json_t *entry, const char *const *columns) {
    for (const char *const *column = columns; *column; column++) {
        const json_t *value = json_object_get(entry, *column);
        if (json_is_string(value)) {
            print_text_field(json_string_value(value));
        } else if (json_is_number(value)) {
            printf("%.6g", json_number_value(value));
        }
        putchar(column[1] ? ',' : '\n');
    }
}

static void print_rows(const json_t *entries, const char *const *columns) {
    for (const char *const *column = columns; *column; column++) {
        printf("%s%c", *column, column[1] ? ',' : '\n');
    }
    for (size_t row = 0; row < json_array_size(entries); row++) {
        print_row(json_array_get(entries, row), columns);
    }
}

void report_print_csv(const json_t *summary) {
    static const char *const standing[] = {
        "name",  "machine",       "verdict", "seconds", "ratio", "low",
        "high",  "speedup",       "noise",   "runs",    "since", "last_good",
        "suite", "machine_label", "metric",  "value",   NULL};
    static const char *const changed[] = {
        "name",  "machine",       "verdict", "old_seconds", "new_seconds", "ratio", "low", "high",
        "suite", "machine_label", "metric",  "old_value",   "new_value",   "note",  NULL};
    const json_t *changes = json_object_get(summary, "comparison");
    json_t *movers = ranked_movers(changes);
    print_rows(changes ? movers : json_object_get(summary, "benchmarks"),
               changes ? changed : standing);
    json_decref(movers);
}
