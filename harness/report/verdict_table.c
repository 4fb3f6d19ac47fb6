#include "report/verdict_table.h"

#include "output/table.h"

#include <math.h>

label format_factor(double ratio) {
    label factor;
    snprintf(factor.text, sizeof factor.text, ratio < 100 || ratio > 1e9 ? "%.3gx" : "%.0fx",
             ratio);
    return factor;
}

label format_change(double ratio) {
    label change = {0};
    if (ratio >= 2) {
        change = format_factor(ratio);
    } else if (!isnan(ratio)) {
        snprintf(change.text, sizeof change.text, "%+.1f%%", (ratio - 1) * 100);
    }
    return change;
}

void text_add_totals(spar_text *text, const size_t totals[SPEED_VERDICTS]) {
    const char *separator = "";
    for (speed_verdict each = 0; each < SPEED_VERDICTS; each++) {
        if (totals[each] > 0) {
            bool plural =
                (each == SPEED_REGRESSION || each == SPEED_IMPROVEMENT) && totals[each] > 1;
            spar_printf(text, "%s%zu %s%s", separator, totals[each], speed_verdict_name(each),
                        plural ? "s" : "");
            separator = ", ";
        }
    }
}

static void add_row(table *rows, const judgement *judged) {
    static const style looks[SPEED_VERDICTS] = {[SPEED_FAILED] = STYLE_BAD,
                                                [SPEED_REGRESSION] = STYLE_BAD,
                                                [SPEED_IMPROVEMENT] = STYLE_GOOD,
                                                [SPEED_INCONCLUSIVE] = STYLE_WARNING,
                                                [SPEED_UNCHANGED] = STYLE_FAINT};
    if (judged->metric == METRIC_WALL_TIME) {
        table_add(rows, STYLE_PLAIN, "%s", judged->name);
    } else {
        table_add(rows, STYLE_PLAIN, "%s [%s]", judged->name, metric_name(judged->metric));
    }
    table_add(rows, STYLE_PLAIN, "%s", format_metric(judged->metric, judged->old_value).text);
    table_add(rows, STYLE_PLAIN, "%s", format_metric(judged->metric, judged->new_value).text);
    table_add(rows, STYLE_PLAIN, "%s", format_change(judged->ratio).text);
    table_add(rows, STYLE_FAINT, "%s%s%s", format_change(judged->low).text,
              isnan(judged->ratio) ? "" : " to ", format_change(judged->high).text);
    table_add(rows, looks[judged->verdict], "%s%s%s", speed_verdict_name(judged->verdict),
              judged->note ? ": " : "", judged->note ? judged->note : "");
}

static void add_rows(table *rows, const compared_benchmark *benchmark, speed_verdict verdict) {
    for (metric each = 0; each < METRICS; each++) {
        if (judgement_counts(benchmark, each) && benchmark->metrics[each].verdict == verdict) {
            add_row(rows, &benchmark->metrics[each]);
        }
    }
}

void comparison_print(const comparison *compared) {
    table rows = {.alignment = "lrrrrl"};
    table_add_headings(&rows, (const char *const[]){"benchmark", "old", "new", "change",
                                                    "95% interval", "verdict"});
    for (speed_verdict each = 0; each < SPEED_VERDICTS; each++) {
        for (size_t i = 0; i < compared->count; i++) {
            add_rows(&rows, &compared->items[i], each);
        }
    }
    table_print(&rows);
    spar_text totals = {0};
    text_add_totals(&totals, compared->totals);
    printf("\n%s (threshold %g%%)\n", text_string(&totals), compared->threshold_percent);
    text_free(&totals);
}

static json_t *benchmark_json(const compared_benchmark *benchmark) {
    json_t *object = judgement_json(&benchmark->metrics[benchmark->lead]);
    for (metric each = 0; each < METRICS; each++) {
        if (benchmark->metrics[each].name) {
            judgement_json_nest(object, each, judgement_json(&benchmark->metrics[each]));
        }
    }
    return object;
}

json_t *comparison_json(const comparison *compared) {
    json_t *benchmarks = json_array();
    for (size_t i = 0; i < compared->count; i++) {
        json_array_append_new(benchmarks, benchmark_json(&compared->items[i]));
    }
    json_t *document = json_document();
    json_object_set_new(document, "threshold", json_real(compared->threshold_percent));
    json_object_set_new(document, "benchmarks", benchmarks);
    return document;
}
