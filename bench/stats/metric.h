/* What is measured of a benchmark.
 *
 * Five metrics are built in. A project's own get the numbers after those as they are met, so a
 * metric is a plain value within one process. Only its name may be stored or passed on. */
#pragma once

#include "base/units.h"

typedef int metric;

enum {
    METRIC_WALL_TIME, /* seconds */
    METRIC_CPU_TIME,  /* seconds */
    METRIC_INSTRUCTIONS,
    METRIC_PEAK_MEMORY, /* bytes */
    METRIC_RATE,        /* anything a second */
    METRICS,            /* how many are built in */
};

/* What kind of figure a metric is, as far as its name tells. */
typedef enum metric_kind {
    MEASURES_TIME, /* or cycles, or instructions */
    MEASURES_RATE,
    MEASURES_SIZE,
    MEASURES_OTHER,
} metric_kind;

/* The one that metric_name calls so; or a new one. */
metric metric_named(const char *name);

/* For a figure that a project prints. A time, or a time an iteration, is the wall time. A size is
 * "bytes", and a rate is so much a second, as "bytes/s" or "ops/s"; `*scale` converts the value.
 * Any other unit is a metric of that name. */
metric metric_of_unit(const char *unit, double *scale);

/* For a figure that comes along with a time, whether or not anyone cares about it. */
metric metric_of_counter(const char *name);

/* For a figure of which a tool says that less is better, whatever its unit suggests. */
metric metric_as_cost(metric measured);

const char *metric_name(metric measured);
metric_kind metric_kind_of(metric measured);
bool metric_is_counter(metric measured);
bool metric_is_cost(metric measured); /* only by metric_as_cost, and not by its kind */

static inline bool metric_is_built_in(metric measured) {
    return measured < METRICS;
}

static inline bool metric_is_speed(metric measured) {
    return metric_kind_of(measured) == MEASURES_TIME || metric_kind_of(measured) == MEASURES_RATE;
}

/* Whether a user may call it by this word: its name, its unit, or "time". */
bool metric_answers_to(metric measured, const char *word);

/* A benchmark is listed under the first that it has in this order, its leading metric. */
int metric_order(metric a, metric b);

/* Whether it is of a time, a rate or a size. */
bool unit_is_known(const char *unit);

/* NAN for what is not a unit of time. */
double seconds_per(const char *unit);

/* With its unit, unless its name says that; empty for NAN. */
label format_metric(metric measured, double value);
