#include "bench/stats/gauge.h"

#include "base/heap.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* What a threshold of 0 becomes, so that equal values are still below it. */
#define LEAST_THRESHOLD 1e-10

/* Readers refuse values between 0 and 1e-30. No ratio of real figures comes near the second. */
#define STANDS_FOR_ZERO 1e-60
#define WIDEST_RATIO 1e30

const char *direction_name(direction better) {
    return better == BETTER_LOWER ? "lower" : better == BETTER_HIGHER ? "higher" : NULL;
}

direction direction_named(const char *name) {
    direction each = BETTER_HIGHER;
    while (each > BETTER_UNKNOWN && !(name && strcmp(name, direction_name(each)) == 0)) {
        each--;
    }
    return each;
}

void rules_add(rule_list *rules, rule added) {
    rules->items = heap_grow(rules->items, rules->count, sizeof *rules->items);
    rules->items[rules->count++] = added;
}

void rules_free(rule_list *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        free(rules->items[i].match);
        free(rules->items[i].metric);
    }
    free(rules->items);
    *rules = (rule_list){0};
}

bool rule_matches(const rule *each, const char *name) {
    return fnmatch(each->match, name, 0) == 0;
}

/* CPU time and rates mostly repeat what the wall time says, and most counters concern nobody. */
static gauge usual_gauge(metric measured, double threshold_percent) {
    static const direction natural[] = {[MEASURES_TIME] = BETTER_LOWER,
                                        [MEASURES_RATE] = BETTER_HIGHER,
                                        [MEASURES_SIZE] = BETTER_LOWER,
                                        [MEASURES_OTHER] = BETTER_UNKNOWN};
    direction better = metric_is_cost(measured) ? BETTER_LOWER : natural[metric_kind_of(measured)];
    return (gauge){measured, better, log_threshold(threshold_percent),
                   .is_watched = measured != METRIC_CPU_TIME && measured != METRIC_RATE &&
                                 !metric_is_counter(measured)};
}

/* A rule without a metric is for those that count anyway, so it turns no time's direction round. */
static gauge follow_rule(gauge usual, const rule *given) {
    gauge by = usual;
    if (given->better != BETTER_UNKNOWN && (given->metric || usual.better == BETTER_UNKNOWN)) {
        by.better = given->better;
    } else if (given->metric && usual.better == BETTER_UNKNOWN) {
        by.better = BETTER_LOWER;
    }
    by.threshold = isnan(given->threshold) ? usual.threshold : log_threshold(given->threshold);
    by.is_watched |= given->metric != NULL;
    by.is_advisory = given->is_advisory;
    return by;
}

/* A counter heeds only the rules that name it, so that a later threshold for a benchmark's time
 * does not end the watch on its allocations. But what is advisory as a whole fails nothing. */
gauge gauge_for(const rule_list *rules, const char *name, metric measured,
                double threshold_percent) {
    gauge usual = usual_gauge(measured, threshold_percent);
    gauge by = usual;
    for (size_t i = 0; rules && i < rules->count; i++) {
        const rule *each = &rules->items[i];
        if (!rule_matches(each, name)) {
            continue;
        }
        if (each->metric ? metric_answers_to(measured, each->metric)
                         : !metric_is_counter(measured)) {
            by = follow_rule(usual, each);
        } else if (!each->metric && each->is_advisory) {
            by.is_advisory = true;
        }
    }
    return by;
}

bool rules_excuse(const rule_list *rules, const char *name) {
    bool is_advisory = false;
    for (size_t i = 0; rules && i < rules->count; i++) {
        const rule *each = &rules->items[i];
        if (rule_matches(each, name) && (!each->metric || !each->is_advisory)) {
            is_advisory = each->is_advisory;
        }
    }
    return is_advisory;
}

double log_threshold(double percent) {
    return fmax(log1p(percent / 100), LEAST_THRESHOLD);
}

double log_value(double value) {
    return log(value == 0 ? STANDS_FOR_ZERO : value);
}

double gauge_signed(const gauge *by, double change) {
    return by->better == BETTER_HIGHER ? -change : change;
}

double gauge_cost(const gauge *by, double value) {
    return gauge_signed(by, log_value(value));
}

double gauge_value(const gauge *by, double cost) {
    double value = exp(gauge_signed(by, cost));
    return value < 1 / WIDEST_RATIO ? 0 : value;
}

double gauge_ratio(const gauge *by, double change) {
    double ratio = gauge_value(by, change);
    return ratio > WIDEST_RATIO ? INFINITY : ratio;
}

bool gauge_is_exact(const gauge *by, double value) {
    metric_kind kind = metric_kind_of(by->metric);
    bool is_count = value == floor(value) || by->threshold <= LEAST_THRESHOLD;
    return !metric_is_built_in(by->metric) &&
           (kind == MEASURES_SIZE || (kind == MEASURES_OTHER && is_count));
}
