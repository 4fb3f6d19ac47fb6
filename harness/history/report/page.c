/* Fills the slots of page/page.html. The page's script draws everything from the data. */
#include "history/report/report.h"

#include "base/files.h"
#include "history/review.h"

#include <math.h>
#include <string.h>

extern const char page_html[], page_style[], page_script[];

static json_t *runs_json(const history *past) {
    json_t *runs = json_array();
    for (size_t i = 0; i < past->run_count; i++) {
        json_array_append_new(runs, json_pack("{so so}", "date", json_text(past->runs[i].date),
                                              "commit", json_text(past->runs[i].commit)));
    }
    return runs;
}

/* To keep years of nights small, runs are given as gaps, and times as ten-thousandths of a unit. */
static json_t *chart_json(const trend *benchmark) {
    const series *line = benchmark->line;
    double unit = INFINITY;
    for (size_t i = 0; i < line->count; i++) {
        unit = line->points[i].value > 0 ? fmin(unit, line->points[i].value / 1e4) : unit;
    }
    unit = isinf(unit) ? 1 : unit;
    json_t *gaps = json_array();
    json_t *times = json_array();
    for (size_t i = 0; i < line->count; i++) {
        size_t previous = i > 0 ? line->points[i - 1].run : 0;
        json_array_append_new(gaps, json_integer((json_int_t)(line->points[i].run - previous)));
        json_array_append_new(times,
                              json_integer(llround(fmin(line->points[i].value / unit, 1e18))));
    }
    json_t *levels = json_array();
    for (size_t i = 0; i < benchmark->levels.count; i++) {
        const stretch *part = &benchmark->levels.stretches[i];
        json_array_append_new(levels, json_pack("{sI sI sf}", "first", (json_int_t)part->first,
                                                "end", (json_int_t)part->end, "value",
                                                gauge_value(&line->gauge, part->level)));
    }
    return json_pack("{sf so so so}", "unit", unit, "gaps", gaps, "times", times, "levels", levels);
}

/* The leading metric's chart, with those of the project's own metrics and of any that has
 * regressed. */
static json_t *charts_json(const trend *lead) {
    json_t *chart = chart_json(lead);
    json_t *others = json_array();
    for (const trend *each = lead->next_metric; each; each = each->next_metric) {
        metric measured = each->line->gauge.metric;
        if (!metric_is_built_in(measured) || trend_counts(each)) {
            json_array_append_new(
                others, json_pack("[o o]", json_text(metric_name(measured)), chart_json(each)));
        }
    }
    json_object_set_new(chart, "others", others);
    return chart;
}

/* In JSON a "<" can only stand inside a string. Escaped, no name can end the script element. */
static int add_escaped(const char *bytes, size_t length, void *page) {
    for (const char *bracket = NULL; (bracket = memchr(bytes, '<', length));) {
        spar_write(page, bytes, (size_t)(bracket - bytes));
        text_add(page, "\\u003c");
        length -= (size_t)(bracket + 1 - bytes);
        bytes = bracket + 1;
    }
    spar_write(page, bytes, length);
    return 0;
}

static void add_data(spar_text *page, const review *reviewed, json_t *summary) {
    json_t *charts = json_array();
    for (size_t i = 0; i < reviewed->past.series_count; i++) {
        if (reviewed->trends[i].lead == &reviewed->trends[i]) {
            json_array_append_new(charts, charts_json(&reviewed->trends[i]));
        }
    }
    json_t *data = json_pack("{sO so so}", "summary", summary, "runs", runs_json(&reviewed->past),
                             "charts", charts);
    json_dump_callback(data, add_escaped, page, JSON_COMPACT | JSON_REAL_PRECISION(6));
    json_decref(data);
}

/* Copies the template up to `slot`, and steps over that. */
static void copy_up_to(spar_text *page, const char **template, const char *slot) {
    const char *place = strstr(*template, slot);
    spar_write(page, *template, (size_t)(place - *template));
    *template = place + strlen(slot);
}

bool report_write_page(const review *reviewed, json_t *summary, const char *path, failure *error) {
    spar_text page = {0};
    const char *template = page_html;
    copy_up_to(&page, &template, "/* STYLE */");
    text_add(&page, page_style);
    copy_up_to(&page, &template, "\"DATA\"");
    add_data(&page, reviewed, summary);
    copy_up_to(&page, &template, "/* SCRIPT */");
    text_add(&page, page_script);
    text_add(&page, template);
    bool written = file_replace(path, page.data, page.length, error);
    text_free(&page);
    return written;
}
