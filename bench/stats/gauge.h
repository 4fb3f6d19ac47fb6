/* How one metric of one benchmark is judged: by the defaults, or by a project's rules. */
#pragma once

#include "bench/stats/metric.h"

#include <stddef.h>

#define DEFAULT_THRESHOLD 5.0 /* percent */

typedef enum direction {
    BETTER_UNKNOWN,
    BETTER_LOWER,
    BETTER_HIGHER,
} direction;

/* "lower" or "higher", and NULL for BETTER_UNKNOWN; and back, where any other word is unknown. */
const char *direction_name(direction better);
direction direction_named(const char *name);

/* One item of `rules` in a spar.yaml. It owns its strings. */
typedef struct rule {
    char *match;      /* a shell pattern for whole names */
    char *metric;     /* or NULL */
    direction better; /* BETTER_UNKNOWN if it does not say */
    double threshold; /* in percent; NAN if it does not say */
    bool is_advisory;
} rule;

/* Start from {0}. */
typedef struct rule_list {
    rule *items;
    size_t count;
} rule_list;

/* Takes over the rule's strings. */
void rules_add(rule_list *rules, rule added);
void rules_free(rule_list *rules);

bool rule_matches(const rule *each, const char *name);

typedef struct gauge {
    metric metric;
    direction better; /* where it is unknown, a change is neither a regression nor an improvement */
    double threshold; /* the least change that counts, as a difference of logarithms */
    bool is_watched;  /* a regression counts even where the metric does not lead */
    bool is_advisory; /* it is shown, and fails nothing */
} gauge;

/* `rules` may be NULL. `threshold_percent` holds where no rule gives one. */
gauge gauge_for(const rule_list *rules, const char *name, metric measured,
                double threshold_percent);

/* Whether the rules excuse the benchmark as a whole, and so its failures. */
bool rules_excuse(const rule_list *rules, const char *name);

/* A threshold in percent as a difference of logarithms, which is how changes are handled. */
double log_threshold(double percent);

/* A logarithm that is finite for 0, where it lies far below that of any other value. */
double log_value(double value);

/* The logarithm of a value, signed so that more is always worse; and its inverse. */
double gauge_cost(const gauge *by, double value);
double gauge_value(const gauge *by, double cost);

/* Turns a difference of logarithms into one of costs, or the other way round. */
double gauge_signed(const gauge *by, double change);

/* The new value over the old, for a change in cost. It is INFINITY for a rise from 0. */
double gauge_ratio(const gauge *by, double change);

/* Whether a value such as this would come out the same in every run, unless repetitions show
 * otherwise. That holds for a project's own sizes and counts. */
bool gauge_is_exact(const gauge *by, double value);

/* The deviation that stands for none, as a fraction. */
#define EXACT_NOISE 1e-13
