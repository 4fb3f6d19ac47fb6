/* What the history says of each benchmark: its changes, their causes, and its verdict today. */
#pragma once

#include "history/change_points.h"
#include "history/history.h"
#include "timings/judgement.h"

typedef enum change_kind {
    CHANGE_REGRESSION, /* still there, and not accepted */
    CHANGE_ACCEPTED,
    CHANGE_UNDONE,
    CHANGE_RECOVERY, /* the step down that undid a regression */
    CHANGE_IMPROVEMENT,
    CHANGE_MACHINE, /* the reference moved with it */
} change_kind;

const char *change_kind_name(change_kind kind);

typedef struct change {
    change_kind kind;
    const stretch *after; /* the stretch before it is after[-1] */
    estimate size;        /* without the machine's share, unless it is all the machine's */
} change;

typedef struct trend {
    const series *line;
    const series *reference; /* of the same workload; itself for a reference; or NULL */
    segmentation levels;
    change *changes; /* oldest first */
    size_t change_count;
    judgement judged;
    const change *cause;      /* of a regression or an improvement */
    const change *unreported; /* a regression that has not failed a night yet */
} trend;

typedef struct review {
    history past;
    trend *trends; /* one for each series */
    double threshold_percent;
} review;

review review_history(database *store, double threshold_percent);
void review_free(review *reviewed);

/* Whether the run with this id, being the last to time the benchmark, has a regression to report.
 */
bool trend_fails_run(const review *reviewed, const trend *benchmark, int64_t run);

/* The regressions of a benchmark so far will fail no later night, or become its new normal. */
void trend_mark_reported(database *store, const review *reviewed, const trend *benchmark);
void trend_mark_accepted(database *store, const review *reviewed, const trend *benchmark);
