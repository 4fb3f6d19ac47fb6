#include "history/report/verdict_table.h"

#include "base/json/json.h"
#include "base/output/table.h"
#include "history/report/caption.h"

#include <math.h>

label format_factor(double ratio) {
    label factor;
    snprintf(factor.text, sizeof factor.text, ratio < 100 || ratio > 1e9 ? "%.3gx" : "%.0fx",
             ratio);
    return factor;
}

label format_change(double ratio) {
    label change = {0};
    if (isinf(ratio)) {
        change = (label){"from 0"};
    } else if (ratio >= 1.9995) { /* which would round to +100.0% */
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

style verdict_style(speed_verdict verdict) {
    static const style looks[SPEED_VERDICTS] = {[SPEED_FAILED] = STYLE_BAD,
                                                [SPEED_REGRESSION] = STYLE_BAD,
                                                [SPEED_IMPROVEMENT] = STYLE_GOOD,
                                                [SPEED_INCONCLUSIVE] = STYLE_WARNING,
                                                [SPEED_UNCHANGED] = STYLE_FAINT};
    return looks[verdict];
}

static void add_row(table *rows, const judgement *judged) {
    if (judged->gauge.metric == METRIC_WALL_TIME) {
        table_add(rows, STYLE_PLAIN, "%s", judged->name);
    } else {
        table_add(rows, STYLE_PLAIN, "%s [%s]", judged->name, metric_name(judged->gauge.metric));
    }
    table_add(rows, STYLE_PLAIN, "%s", format_metric(judged->gauge.metric, judged->old_value).text);
    table_add(rows, STYLE_PLAIN, "%s", format_metric(judged->gauge.metric, judged->new_value).text);
    table_add(rows, STYLE_PLAIN, "%s", format_change(judged->ratio).text);
    label low = judged->high >= 2 ? format_factor(judged->low) : format_change(judged->low);
    if (isfinite(judged->ratio)) {
        table_add(rows, STYLE_FAINT, "%s to %s", low.text, format_change(judged->high).text);
    } else {
        table_add(rows, STYLE_FAINT, "%s", "");
    }
    table_add(rows, verdict_style(judged->verdict), "%s%s%s%s", speed_verdict_name(judged->verdict),
              judged->gauge.is_advisory ? " (advisory)" : "", judged->note ? ": " : "",
              judged->note ? judged->note : "");
}

static void add_rows(table *rows, const compared_benchmark *benchmark, speed_verdict verdict) {
    for (size_t i = 0; i < benchmark->count; i++) {
        const judgement *judged = &benchmark->metrics[i];
        if (judgement_counts(benchmark, judged) && judged->verdict == verdict) {
            add_row(rows, judged);
        }
    }
}

void functions_print(const json_t *cause) {
    const json_t *functions = json_object_get(cause, "functions");
    table rows = {.alignment = "rrrl"};
    if (json_array_size(functions) > 0) {
        table_add_headings(
            &rows, (const char *const[]){"  old", "new", "change", "instructions an iteration in"});
    }
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        double before = member_number(function, "old");
        double after = member_number(function, "new");
        table_add(&rows, STYLE_PLAIN, "  %s", format_metric(METRIC_INSTRUCTIONS, before).text);
        table_add(&rows, STYLE_PLAIN, "%s", format_metric(METRIC_INSTRUCTIONS, after).text);
        table_add(&rows, STYLE_PLAIN, "%s",
                  before > 0 ? format_change(after / before).text : "new");
        table_add(&rows, STYLE_PLAIN, "%s", member_or_empty(function, "name"));
    }
    table_print(&rows);
}

static void print_cause(const compared_benchmark *benchmark) {
    if (!benchmark->cause || member_text(benchmark->cause, "same_cause_as")) {
        return;
    }
    spar_text line = {0};
    text_add_styled(&line, STYLE_PLAIN, benchmark->metrics->name);
    text_add(&line, ": ");
    text_add_styled(&line, STYLE_PLAIN, member_or_empty(benchmark->cause, "explanation"));
    printf("\n%s\n", text_string(&line));
    text_free(&line);
    functions_print(benchmark->cause);
    char *others = name_sharers(benchmark->cause);
    if (others) {
        text_add_styled(&line, STYLE_PLAIN, others);
        printf("  the same slows %s\n", text_string(&line));
        text_free(&line);
    }
    free(others);
}

static bool has_timed_lead(const comparison *compared) {
    bool has_one = false;
    for (size_t i = 0; i < compared->count; i++) {
        has_one |= compared->items[i].metrics->gauge.metric != METRIC_INSTRUCTIONS;
    }
    return has_one;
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
    for (size_t i = 0; i < compared->count; i++) {
        print_cause(&compared->items[i]);
    }
    printf("\n%s (threshold %g%%", text_string(&totals), compared->least.instructions);
    if (compared->least.others != compared->least.instructions && has_timed_lead(compared)) {
        printf("; %g%% by time", compared->least.others);
    }
    puts(compared->least.rules && compared->least.rules->count ? ", unless a rule gives another)"
                                                               : ")");
    text_free(&totals);
}

static json_t *benchmark_json(const compared_benchmark *benchmark) {
    json_t *object = judgement_json(benchmark->metrics);
    for (size_t i = 0; i < benchmark->count; i++) {
        const judgement *judged = &benchmark->metrics[i];
        judgement_json_nest(object, judged->gauge.metric, judgement_json(judged));
    }
    json_object_update(object, benchmark->cause);
    return object;
}

json_t *comparison_json(const comparison *compared) {
    json_t *benchmarks = json_array();
    for (size_t i = 0; i < compared->count; i++) {
        json_array_append_new(benchmarks, benchmark_json(&compared->items[i]));
    }
    json_t *document = json_document();
    json_object_set_new(document, "threshold", json_real(compared->least.instructions));
    json_object_set_new(document, "benchmarks", benchmarks);
    return document;
}
