#include "result/result_text.h"

#include "base/output/table.h"
#include "base/units.h"

#include <inttypes.h>
#include <math.h>

enum {
    FUNCTIONS_PRINTED = 10,
};

/* It is rounded down, so that 100% means every line. */
static void add_row(table *rows, const char *name, uint64_t covered, uint64_t lines) {
    table_add(rows, STYLE_PLAIN, "  %s", name);
    table_add(rows, STYLE_PLAIN, "%s of %s", format_count(covered).text, format_count(lines).text);
    table_add(rows, covered == 0 ? STYLE_WARNING : STYLE_PLAIN, "%.1f%%",
              lines ? floor(1000 * (double)covered / (double)lines) / 10 : 0);
}

static void print_files(const line_coverage *coverage) {
    table rows = {.alignment = "lrr"};
    for (size_t i = 0; i < coverage->file_count; i++) {
        const covered_file *file = &coverage->files[i];
        add_row(&rows, covered_file_name(file), file->covered, file->lines);
    }
    add_row(&rows, "all", coverage->covered, coverage->lines);
    table_print(&rows);
}

static void print_unreached(const line_coverage *coverage) {
    size_t count = coverage->unreached_count;
    if (count == 0) {
        puts("Every function was reached.");
        return;
    }
    printf("%zu function%s never reached%s:\n", count, count == 1 ? " was" : "s were",
           count > FUNCTIONS_PRINTED ? "; the largest" : "");
    table rows = {.alignment = "lrl"};
    for (size_t i = 0; i < count && i < FUNCTIONS_PRINTED; i++) {
        const unreached_function *each = &coverage->unreached[i];
        table_add(&rows, STYLE_PLAIN, "  %s", each->name);
        table_add(&rows, STYLE_PLAIN, "%" PRIu64 " line%s", each->lines,
                  each->lines == 1 ? "" : "s");
        table_add(&rows, STYLE_FAINT, "%s:%" PRIu64,
                  covered_file_name(&coverage->files[each->file]), each->line);
    }
    table_print(&rows);
}

void coverage_print(const run_result *run, const char *out) {
    for (size_t i = 0; i < run->problem_count; i++) {
        const problem_result *result = &run->problems[i];
        if (!result->coverage || result->cases == 0) {
            continue;
        }
        printf("%s: the lines reached by %s input%s\n", result->name,
               format_count(result->cases).text, result->cases == 1 ? "" : "s");
        print_files(result->coverage);
        print_unreached(result->coverage);
        for (size_t j = 0; j < result->notes.count; j++) {
            printf("note: %s\n", result->notes.items[j]);
        }
        printf("annotated source: %s/coverage/%s/index.html\n\n", out, result->name);
    }
    printf("lcov: %s/coverage/lcov.info\n", out);
}
