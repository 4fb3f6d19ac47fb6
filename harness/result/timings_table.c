#include "result/result_text.h"

#include "base/output/table.h"

#include <math.h>

static const metric EXTRA_COLUMNS[] = {METRIC_INSTRUCTIONS, METRIC_PEAK_MEMORY};

static void add_row(table *rows, const timings *sweep, const timing *lead) {
    double spread = timing_spread(lead);
    table_add(rows, STYLE_PLAIN, "%s", lead->name);
    table_add(rows, STYLE_PLAIN, "%s", format_metric(lead->metric, timing_median(lead)).text);
    if (isnan(spread)) {
        table_add(rows, STYLE_PLAIN, "%s", "");
    } else {
        table_add(rows, STYLE_FAINT, "±%.1f%%", 100 * spread);
    }
    for (size_t i = 0; i < COUNT_OF(EXTRA_COLUMNS); i++) {
        const timing *extra = timings_find(sweep, lead->name, EXTRA_COLUMNS[i]);
        table_add(rows, STYLE_PLAIN, "%s",
                  format_metric(EXTRA_COLUMNS[i], extra ? timing_median(extra) : NAN).text);
    }
}

static void print_failures(const timings *sweep) {
    spar_text text = {0};
    const char *name = NULL;
    json_t *message = NULL;
    json_object_foreach(sweep->failures, name, message) {
        text_add(&text, "\n");
        text_add_styled(&text, wants_colour(stdout) ? STYLE_BAD : STYLE_PLAIN, "failed");
        char *line = heap_format(": %s: %s\n", name, json_string_value(message));
        text_add_styled(&text, STYLE_PLAIN, line);
        free(line);
    }
    fputs(text_string(&text), stdout);
    text_free(&text);
}

void timings_print(const timings *sweep) {
    table rows = {.alignment = "lrrrr"};
    if (sweep->count > 0) {
        table_add_headings(
            &rows, (const char *const[]){"benchmark", "time", "",
                                         sweep->index[METRIC_INSTRUCTIONS] ? "instructions" : "",
                                         sweep->index[METRIC_PEAK_MEMORY] ? "peak memory" : ""});
    }
    for (const timing *item = sweep->items; item < sweep->items + sweep->count; item++) {
        if (timings_lead(sweep, item->name) == item) {
            add_row(&rows, sweep, item);
        }
    }
    table_print(&rows);
    print_failures(sweep);
}
