/* A row for each benchmark, as RFC 4180 has it. */
#include "history/report/report.h"

#include "base/heap.h"
#include "base/text.h"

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

void report_print_csv(const json_t *summary) {
    static const char *const columns[] = {
        "name",  "machine", "verdict", "seconds",   "ratio", "low",           "high",   "speedup",
        "noise", "runs",    "since",   "last_good", "suite", "machine_label", "metric", "value"};
    for (size_t column = 0; column < COUNT_OF(columns); column++) {
        printf("%s%c", columns[column], column + 1 < COUNT_OF(columns) ? ',' : '\n');
    }
    const json_t *benchmarks = json_object_get(summary, "benchmarks");
    for (size_t row = 0; row < json_array_size(benchmarks); row++) {
        for (size_t column = 0; column < COUNT_OF(columns); column++) {
            const json_t *value = json_object_get(json_array_get(benchmarks, row), columns[column]);
            if (json_is_string(value)) {
                print_text_field(json_string_value(value));
            } else if (json_is_number(value)) {
                printf("%.6g", json_number_value(value));
            }
            putchar(column + 1 < COUNT_OF(columns) ? ',' : '\n');
        }
    }
}
