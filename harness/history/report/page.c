/* Fills the slots of page/page.html. The page's script draws everything from the data. */
#include "history/report/report.h"

#include "base/files.h"
#include "history/two_runs.h"

#include <math.h>
#include <string.h>

extern const char page_html[], page_style[], page_script[];

/* Runs of one suite on one machine have one `kind`, which is the place of the first. */
static json_t *runs_json(const history *past) {
    json_t *runs = json_array();
    for (const stored_run *run = past->runs; run < past->runs + past->run_count; run++) {
        const stored_run *first = past->runs;
        while (!runs_are_alike(first, run)) {
            first++;
        }
        json_array_append_new(runs, json_pack("{so so so sb sI}", "date", json_text(run->date),
                                              "commit", json_text(run->commit), "hash",
                                              json_text(run->hash), "dirty", run->is_dirty, "kind",
                                              (json_int_t)(first - past->runs)));
    }
    return runs;
}

static json_t *levels_json(const trend *benchmark) {
    json_t *levels = json_array();
    for (size_t i = 0; i < benchmark->levels.count; i++) {
        const stretch *part = &benchmark->levels.stretches[i];
        change_shares shares = i ? shares_of(&benchmark->changes[i - 1]) : (change_shares){0};
        json_array_append_new(levels,
                              json_pack("{sI sI sf sf sf}", "first", (json_int_t)part->first, "end",
                                        (json_int_t)part->end, "value",
                                        gauge_value(&benchmark->line->gauge, part->level), "code",
                                        shares.code, "machine", shares.machine));
    }
    return levels;
}

/* What the page needs to judge any two of its values. */
static json_t *gauge_json(const review *reviewed, const trend *benchmark) {
    const series *line = benchmark->line;
    chance_spread chance = trend_chance(reviewed, benchmark);
    return json_pack("{sb ss? sf sf so ss?}", "speed", metric_is_speed(line->gauge.metric),
                     "better", direction_name(line->gauge.better), "threshold",
                     line->gauge.threshold, "margin", estimate_margin(chance.noise), "sure",
                     json_figure(chance.sure), "restart", line->restart_reason);
}

/* To keep years of nights small, runs are given as gaps, and values as whole numbers of a unit.
 * That is a power of ten, so that a size or a count stays exact. */
static json_t *chart_json(const review *reviewed, const trend *benchmark) {
    const series *line = benchmark->line;
    double unit = INFINITY;
    for (size_t i = 0; i < line->count; i++) {
        unit = line->points[i].value > 0 ? fmin(unit, line->points[i].value) : unit;
    }
    int digits = benchmark->levels.noise > EXACT_NOISE ? 4 : 12;
    unit = isinf(unit) ? 1 : pow(10, floor(log10(unit)) - digits);
    json_t *gaps = json_array();
    json_t *times = json_array();
    for (size_t i = 0; i < line->count; i++) {
        size_t previous = i > 0 ? line->points[i - 1].run : 0;
        json_array_append_new(gaps, json_integer((json_int_t)(line->points[i].run - previous)));
        json_array_append_new(times,
                              json_integer(llround(fmin(line->points[i].value / unit, 1e18))));
    }
    return json_pack("{sf so so so so}", "unit", unit, "gaps", gaps, "times", times, "levels",
                     levels_json(benchmark), "gauge", gauge_json(reviewed, benchmark));
}

/* The leading metric's chart, with those of the project's own metrics and of any that is watched.
 */
static json_t *charts_json(const review *reviewed, const trend *lead) {
    json_t *chart = chart_json(reviewed, lead);
    json_t *others = json_array();
    for (const trend *each = lead->next_metric; each; each = each->next_metric) {
        metric measured = each->line->gauge.metric;
        if (!metric_is_built_in(measured) || each->line->gauge.is_watched) {
            json_array_append_new(others, json_pack("[o o]", json_text(metric_name(measured)),
                                                    chart_json(reviewed, each)));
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
            json_array_append_new(charts, charts_json(reviewed, &reviewed->trends[i]));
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
