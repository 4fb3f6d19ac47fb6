#include "history/report/caption.h"

#include "base/json/json.h"
#include "base/output/style.h"
#include "base/text.h"

json_t *regressed_metrics(const json_t *benchmark) {
    json_t *entries = json_array();
    if (member_is(benchmark, "verdict", "regression")) {
        json_array_append(entries, (json_t *)benchmark);
    }
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach(json_object_get(benchmark, "metrics"), name, entry) {
        if (member_is(entry, "verdict", "regression") && json_object_get(entry, "watched") &&
            !member_is(benchmark, "metric", name) && !json_object_get(entry, "repeats_lead")) {
            json_array_append(entries, entry);
        }
    }
    return entries;
}

json_t *ranked_entries(const json_t *benchmarks) {
    json_t *entries = json_array();
    for (speed_verdict each = 0; each < SPEED_VERDICTS; each++) {
        for (size_t i = 0; i < json_array_size(benchmarks); i++) {
            json_t *benchmark = json_array_get(benchmarks, i);
            if (each == SPEED_REGRESSION) {
                json_t *regressed = regressed_metrics(benchmark);
                json_array_extend(entries, regressed);
                json_decref(regressed);
            } else if (member_is(benchmark, "verdict", speed_verdict_name(each))) {
                json_array_append(entries, benchmark);
            }
        }
    }
    return entries;
}

speed_verdict verdict_of(const json_t *entry) {
    speed_verdict each = 0;
    while (each < SPEED_UNCHANGED && !member_is(entry, "verdict", speed_verdict_name(each))) {
        each++;
    }
    return each;
}

void text_add_field(spar_text *text, const char *name, const char *value) {
    if (value) {
        spar_printf(text, "  %-9s ", name);
        text_add_styled(text, STYLE_PLAIN, value);
        text_add(text, "\n");
    }
}

char *finding_caption(const json_t *found) {
    return heap_format("%s%s%s", member_or_empty(found, "solver"),
                       !member_text(found, "problem")                     ? ""
                       : member_is(found, "verdict", "failing benchmark") ? " in "
                                                                          : " on ",
                       member_or_empty(found, "problem"));
}

char *benchmark_caption(const json_t *summary, const json_t *entry) {
    spar_text caption = {0};
    text_add(&caption, member_or_empty(entry, "name"));
    if (member_text(entry, "metric")) {
        spar_printf(&caption, " [%s]", member_text(entry, "metric"));
    }
    if (member_text(entry, "suite") && json_array_size(json_object_get(summary, "suites")) > 1) {
        spar_printf(&caption, " in %s", member_text(entry, "suite"));
    }
    return text_release(&caption);
}

label format_figure(const json_t *entry, const char *seconds_key, const char *value_key) {
    const char *name = member_text(entry, "metric");
    return format_metric(name ? metric_named(name) : METRIC_WALL_TIME,
                         member_number(entry, name ? value_key : seconds_key));
}

json_t *open_steps(const json_t *entry) {
    const json_t *changes = json_object_get(entry, "changes");
    json_t *steps = json_array();
    for (size_t i = 0; i < json_array_size(changes); i++) {
        if (member_is(json_array_get(changes, i), "kind", "regression")) {
            json_array_append(steps, json_array_get(changes, i));
        }
    }
    return steps;
}

char *name_sharers(const json_t *cause) {
    const size_t most_named = 3;
    const json_t *others = json_object_get(cause, "shared_with");
    size_t count = json_array_size(others);
    spar_text names = {0};
    for (size_t i = 0; i < count && i < most_named; i++) {
        spar_printf(&names, "%s%s", i ? ", " : "", json_string_value(json_array_get(others, i)));
    }
    if (count > most_named) {
        spar_printf(&names, " and %zu more", count - most_named);
    }
    return count ? text_release(&names) : NULL;
}
