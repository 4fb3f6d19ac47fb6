#include "timings/judgement.h"

#include <math.h>

const char *speed_verdict_name(speed_verdict verdict) {
    static const char *const names[] = {
        [SPEED_REGRESSION] = "regression",
        [SPEED_IMPROVEMENT] = "improvement",
        [SPEED_INCONCLUSIVE] = "inconclusive",
        [SPEED_MISSING] = "missing",
        [SPEED_NEW] = "new",
        [SPEED_UNCHANGED] = "unchanged",
    };
    return names[verdict];
}

double log_threshold(double percent) {
    return log1p(percent / 100);
}

judgement judge_absent(const char *name, double old_seconds, double new_seconds) {
    speed_verdict verdict = isnan(old_seconds) ? SPEED_NEW : SPEED_MISSING;
    return (judgement){name, verdict, old_seconds, new_seconds, NAN, NAN, NAN};
}

judgement judge_change(const char *name, double old_seconds, estimate change, bool significant,
                       double threshold_percent) {
    double threshold = log_threshold(threshold_percent);
    double size = fabs(change.value);
    double margin = estimate_margin(change);
    speed_verdict verdict = SPEED_INCONCLUSIVE;
    if (size >= threshold && significant) {
        verdict = change.value > 0 ? SPEED_REGRESSION : SPEED_IMPROVEMENT;
    } else if (size < threshold && size + margin <= 2 * threshold) {
        verdict = SPEED_UNCHANGED;
    }
    return (judgement){.name = name,
                       .verdict = verdict,
                       .old_seconds = old_seconds,
                       .new_seconds = old_seconds * exp(change.value),
                       .ratio = exp(change.value),
                       .low = exp(change.value - margin),
                       .high = exp(change.value + margin)};
}

json_t *json_figure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *judgement_json(const judgement *judged) {
    return json_pack("{so ss so so so so so ss*}", "name", json_text(judged->name), "verdict",
                     speed_verdict_name(judged->verdict), "ratio", json_figure(judged->ratio),
                     "low", json_figure(judged->low), "high", json_figure(judged->high),
                     "old_seconds", json_figure(judged->old_seconds), "new_seconds",
                     json_figure(judged->new_seconds), "note", judged->note);
}
