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

double log_threshold(double percent) {
    return log1p(percent / 100);
}

judgement judge_absent(const char *name, metric measured, double old_value, double new_value) {
    speed_verdict verdict = isnan(old_value) ? SPEED_NEW : SPEED_MISSING;
    return (judgement){name, verdict, measured, old_value, new_value, NAN, NAN, NAN};
}

judgement judge_change(const char *name, metric measured, double old_value, estimate change,
                       bool significant, double threshold_percent) {
    double threshold = log_threshold(threshold_percent);
    double size = fabs(change.value);
    double margin = estimate_margin(change);
    speed_verdict verdict = SPEED_INCONCLUSIVE;
    if (size >= threshold && significant) {
        verdict = change.value > 0 ? SPEED_REGRESSION : SPEED_IMPROVEMENT;
    } else if (size < threshold && size + margin <= 2 * threshold) {
        verdict = SPEED_UNCHANGED;
    }
    double ratio = metric_value(measured, change.value);
    return (judgement){.name = name,
                       .verdict = verdict,
                       .metric = measured,
                       .old_value = old_value,
                       .new_value = old_value * ratio,
                       .ratio = ratio,
                       .low = ratio / exp(margin),
                       .high = ratio * exp(margin),
                       .change = change};
}

json_t *json_figure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *judgement_json(const judgement *judged) {
    bool is_wall = judged->metric == METRIC_WALL_TIME;
    json_t *object =
        json_pack("{so ss so so so so so ss*}", "name", json_text(judged->name), "verdict",
                  speed_verdict_name(judged->verdict), "ratio", json_figure(judged->ratio), "low",
                  json_figure(judged->low), "high", json_figure(judged->high), "old_seconds",
                  json_figure(is_wall ? judged->old_value : NAN), "new_seconds",
                  json_figure(is_wall ? judged->new_value : NAN), "note", judged->note);
    if (!is_wall) {
        json_object_update_new(object,
                               json_pack("{ss so so}", "metric", metric_name(judged->metric),
                                         "old_value", json_figure(judged->old_value), "new_value",
                                         json_figure(judged->new_value)));
    }
    return object;
}

void judgement_json_nest(json_t *benchmark, metric measured, json_t *judged) {
    if (!json_object_get(benchmark, "metrics")) {
        json_object_set_new(benchmark, "metrics", json_object());
    }
    if (measured != METRIC_WALL_TIME) {
        json_object_set(json_object_get(benchmark, "metrics"), metric_name(measured), judged);
    }
    json_decref(judged);
}
