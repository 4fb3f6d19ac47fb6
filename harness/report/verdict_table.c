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
            bool plural = each <= SPEED_IMPROVEMENT && totals[each] > 1;
            spar_printf(text, "%s%zu %s%s", separator, totals[each], speed_verdict_name(each),
                        plural ? "s" : "");
            separator = ", ";
        }
    }
}

static void add_time(table *rows, double seconds) {
    table_add(rows, STYLE_PLAIN, "%s", isnan(seconds) ? "" : format_duration(seconds).text);
}

static void add_row(table *rows, const judgement *judged) {
    static const style looks[SPEED_VERDICTS] = {[SPEED_REGRESSION] = STYLE_BAD,
                                                [SPEED_IMPROVEMENT] = STYLE_GOOD,
                                                [SPEED_INCONCLUSIVE] = STYLE_WARNING,
                                                [SPEED_UNCHANGED] = STYLE_FAINT};
    table_add(rows, STYLE_PLAIN, "%s", judged->name);
    add_time(rows, judged->old_seconds);
    add_time(rows, judged->new_seconds);
    table_add(rows, STYLE_PLAIN, "%s", format_change(judged->ratio).text);
    table_add(rows, STYLE_FAINT, "%s%s%s", format_change(judged->low).text,
              isnan(judged->ratio) ? "" : " to ", format_change(judged->high).text);
    table_add(rows, looks[judged->verdict], "%s%s%s", speed_verdict_name(judged->verdict),
              judged->note ? ": " : "", judged->note ? judged->note : "");
}

void comparison_print(const comparison *compared) {
    table rows = {.alignment = "lrrrrl"};
    table_add_headings(&rows, (const char *const[]){"benchmark", "old", "new", "change",
                                                    "95% interval", "verdict"});
    for (speed_verdict each = 0; each < SPEED_VERDICTS; each++) {
        for (size_t i = 0; i < compared->count; i++) {
            if (compared->items[i].verdict == each) {
                add_row(&rows, &compared->items[i]);
            }
        }
    }
    table_print(&rows);
    spar_text totals = {0};
    text_add_totals(&totals, compared->totals);
    printf("\n%s (threshold %g%%)\n", text_string(&totals), compared->threshold_percent);
    text_free(&totals);
}

json_t *comparison_json(const comparison *compared) {
    json_t *benchmarks = json_array();
    for (size_t i = 0; i < compared->count; i++) {
        json_array_append_new(benchmarks, judgement_json(&compared->items[i]));
    }
    json_t *document = json_document();
    json_object_set_new(document, "threshold", json_real(compared->threshold_percent));
    json_object_set_new(document, "benchmarks", benchmarks);
    return document;
}
