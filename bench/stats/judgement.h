/* From a measured change to a verdict. docs/reference/verdicts.md gives the reasons for these
 * figures. */
#pragma once

#include "base/json/json.h"
#include "bench/stats/gauge.h"
#include "bench/stats/stats.h"

/* The chance, over all the benchmarks together, that noise passes for a change. */
#define FALSE_ALARM_RATE 0.02

/* Standard deviations, as fractions: what is assumed between two runs of one program until the data
 * show more, and between repetitions where there is only one. */
#define LEAST_RUN_NOISE 0.015
#define UNKNOWN_SPREAD 0.10

/* Noise is inferred from how benchmarks scatter only if there are this many, and only up to this
 * size: beyond it, widespread differences are more likely changes. */
#define ENOUGH_BENCHMARKS 8
#define MOST_RUN_NOISE 0.10

/* Two runs' resident memory differs by some hundred KiB with the pages that happen to be cached. */
#define LEAST_MEMORY_CHANGE (1024.0 * 1024.0)

/* In the order in which they deserve attention. */
typedef enum speed_verdict {
    SPEED_FAILED, /* it reports an error instead of a time */
    SPEED_REGRESSION,
    SPEED_IMPROVEMENT,
    SPEED_INCONCLUSIVE,
    SPEED_MISSING,
    SPEED_NEW,
    SPEED_UNCHANGED,
    SPEED_VERDICTS,
} speed_verdict;

const char *speed_verdict_name(speed_verdict verdict);

typedef struct judgement {
    const char *name; /* borrowed from what was judged, as is the note */
    speed_verdict verdict;
    gauge gauge;
    double old_value, new_value; /* NAN for a side that is absent */
    double ratio, low, high;     /* new value over old, and its 95% interval; or NAN */
    const char *note;            /* optional */
    estimate change;             /* in cost, which the ratio and its interval come from */
} judgement;

/* The note on a change that cannot be called better or worse. */
#define NO_DIRECTION "it changed, and no rule says whether lower or higher is better"

/* For a benchmark that has only one side. */
judgement judge_absent(const char *name, gauge by, double old_value, double new_value);

/* `change` is the new cost less the old (see gauge_cost), and `significant` whether it stands out
 * from the noise. */
judgement judge_change(const char *name, gauge by, double old_value, estimate change,
                       bool significant);

/* {"name", "verdict", "ratio", "low", "high", ...} */
json_t *judgement_json(const judgement *judged);

/* Puts a metric other than wall time under the "metrics" of its benchmark's object. */
void judgement_json_nest(json_t *benchmark, metric measured, json_t *judged);

/* null for NAN, which JSON cannot hold. */
json_t *json_figure(double value);
