#include "bench/stats/judgement.h"

#include <math.h>

const char *speed_verdict_name(speed_verdict verdict) {
    static const char *const names[] = {
        [SPEED_FAILED] = "failed",           [SPEED_REGRESSION] = "regression",
        [SPEED_IMPROVEMENT] = "improvement", [SPEED_INCONCLUSIVE] = "inconclusive",
        [SPEED_MISSING] = "missing",         [SPEED_NEW] = "new",
        [SPEED_UNCHANGED] = "unchanged",
    };
    return names[verdict];
}

judgement judge_absent(const char *name, gauge by, double old_value, double new_value) {
    speed_verdict verdict = isnan(old_value) ? SPEED_NEW : SPEED_MISSING;
    return (judgement){name, verdict, by, old_value, new_value, NAN, NAN, NAN};
}

judgement judge_change(const char *name, gauge by, double old_value, estimate change,
                       bool significant) {
    double size = fabs(change.value);
    double margin = estimate_margin(change);
    double ratio = gauge_ratio(&by, change.value);
    judgement judged = {.name = name,
                        .verdict = SPEED_INCONCLUSIVE,
                        .gauge = by,
                        .old_value = old_value,
                        .new_value = gauge_value(&by, gauge_cost(&by, old_value) + change.value),
                        .ratio = ratio,
                        .low = ratio / exp(margin),
                        .high = ratio * exp(margin),
                        .change = change};
    if (size >= by.threshold && significant && by.better == BETTER_UNKNOWN) {
        judged.note = NO_DIRECTION;
    } else if (size >= by.threshold && significant) {
        judged.verdict = change.value > 0 ? SPEED_REGRESSION : SPEED_IMPROVEMENT;
    } else if (size < by.threshold && size + margin <= 2 * by.threshold) {
        judged.verdict = SPEED_UNCHANGED;
    }
    return judged;
}

json_t *json_figure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *judgement_json(const judgement *judged) {
    bool is_wall = judged->gauge.metric == METRIC_WALL_TIME;
    json_t *object =
        json_pack("{so ss so so so so so ss*}", "name", json_text(judged->name), "verdict",
                  speed_verdict_name(judged->verdict), "ratio", json_figure(judged->ratio), "low",
                  json_figure(judged->low), "high", json_figure(judged->high), "old_seconds",
                  json_figure(is_wall ? judged->old_value : NAN), "new_seconds",
                  json_figure(is_wall ? judged->new_value : NAN), "note", judged->note);
    if (!is_wall) {
        json_object_update_new(object,
                               json_pack("{ss so so}", "metric", metric_name(judged->gauge.metric),
                                         "old_value", json_figure(judged->old_value), "new_value",
                                         json_figure(judged->new_value)));
    }
    if (judged->gauge.is_advisory) {
        json_object_set_new(object, "advisory", json_true());
    }
    if (judged->gauge.is_watched && !is_wall) {
        json_object_set_new(object, "watched", json_true());
    }
    return object;
}

void judgement_json_nest(json_t *benchmark, metric measured, json_t *judged) {
    if (!json_object_get(benchmark, "metrics")) {
        json_object_set_new(benchmark, "metrics", json_object());
    }
    if (measured != METRIC_WALL_TIME) {
        json_t *key = json_text(metric_name(measured));
        json_object_set(json_object_get(benchmark, "metrics"), json_string_value(key), judged);
        json_decref(key);
    }
    json_decref(judged);
}
