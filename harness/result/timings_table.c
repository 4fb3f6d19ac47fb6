#include "result/result_text.h"

#include "base/output/table.h"

#include <math.h>

static const metric EXTRA_COLUMNS[] = {METRIC_INSTRUCTIONS, METRIC_PEAK_MEMORY};

static void add_own_metrics(table *rows, const timings *sweep, const char *name) {
    spar_text cell = {0};
    const timing *each = NULL;
    for (size_t i = 0; (each = timings_nth(sweep, name, i)); i++) {
        if (!metric_is_built_in(each->metric)) {
            spar_printf(&cell, "%s%s: %s", cell.length ? ", " : "", metric_name(each->metric),
                        format_metric(each->metric, timing_median(each)).text);
        }
    }
    table_add(rows, STYLE_PLAIN, "%s", text_string(&cell));
    text_free(&cell);
}

static void add_row(table *rows, const timings *sweep, const timing *lead) {
    double spread = timing_spread(lead);
    table_add(rows, STYLE_PLAIN, "%s", lead->name);
    table_add(
        rows, STYLE_PLAIN, "%s",
        format_metric(lead->metric, metric_is_built_in(lead->metric) ? timing_median(lead) : NAN)
            .text);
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
    add_own_metrics(rows, sweep, lead->name);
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

static const char *heading_for(const timings *sweep, metric measured, const char *heading) {
    bool is_there = false;
    for (size_t i = 0; i < sweep->count; i++) {
        is_there |= sweep->items[i].metric == measured;
    }
    return is_there ? heading : "";
}

void timings_print(const timings *sweep) {
    table rows = {.alignment = "lrrrrl"};
    if (sweep->count > 0) {
        table_add_headings(&rows, (const char *const[]){
                                      "benchmark", "time", "",
                                      heading_for(sweep, METRIC_INSTRUCTIONS, "instructions"),
                                      heading_for(sweep, METRIC_PEAK_MEMORY, "peak memory"), ""});
    }
    for (const timing *item = sweep->items; item < sweep->items + sweep->count; item++) {
        if (timings_lead(sweep, item->name) == item) {
            add_row(&rows, sweep, item);
        }
    }
    table_print(&rows);
    print_failures(sweep);
}
