/* What is measured of a benchmark. */
#pragma once

#include "base/units.h"

/* A benchmark is listed under the first of these that it has, its leading metric. */
typedef enum metric {
    METRIC_WALL_TIME, /* seconds */
    METRIC_CPU_TIME,  /* seconds */
    METRIC_INSTRUCTIONS,
    METRIC_PEAK_MEMORY, /* bytes */
    METRIC_RATE,        /* anything a second; the one metric of which more is better */
    METRICS,
} metric;

const char *metric_name(metric measured);

/* METRICS for an unknown name. */
metric metric_named(const char *name);

/* The logarithm of a value, signed so that more is always worse; and its inverse. */
double metric_cost(metric measured, double value);
double metric_value(metric measured, double cost);

/* CPU time and rates mostly repeat what the wall time says, so they raise an alarm only where they
 * lead. */
bool metric_raises_alarms(metric measured, bool leads);

/* With its unit; empty for NAN. */
label format_metric(metric measured, double value);
