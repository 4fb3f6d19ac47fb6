/* What the history says of each benchmark: its changes, their causes, and its verdict today. */
#pragma once

#include "bench/stats/judgement.h"
#include "history/change_points.h"
#include "history/confirmations.h"
#include "history/failing.h"
#include "history/history.h"

typedef enum change_kind {
    CHANGE_REGRESSION, /* still there, and not accepted */
    CHANGE_ACCEPTED,
    CHANGE_UNDONE,
    CHANGE_RECOVERY, /* the step that undid a regression, or a brief improvement */
    CHANGE_IMPROVEMENT,
    CHANGE_MACHINE,     /* the reference moved with it */
    CHANGE_UNCONFIRMED, /* the last night had no time to measure it again */
    CHANGE_NEUTRAL,     /* of a metric that is better in no known direction */
} change_kind;

typedef struct change {
    change_kind kind;
    const stretch *after; /* the stretch before it is after[-1] */
    estimate size;        /* without the machine's share, unless it is all the machine's */
    const confirmation *confirmation; /* that measured it side by side; or NULL */
} change;

typedef struct trend {
    const series *line;
    const series *reference; /* of the same workload; itself for a reference; or NULL */
    segmentation levels;
    change *changes; /* oldest first */
    size_t change_count;
    judgement judged;
    const change *cause;                   /* of a regression or an improvement */
    const change *unreported;              /* a regression that has not raised an alarm yet */
    confirmation_list confirmations;       /* borrowed from the review */
    const confirmation *last_confirmation; /* if one was made in its last run */
    int64_t first_missed; /* the run that lacks it, if only one does so far; or 0 */
    bool is_missing;
    bool has_vanished;         /* it is missing since a recent run, along with most of its suite */
    struct trend *lead;        /* the benchmark's leading metric, which may be this one */
    struct trend *next_metric; /* from the lead on; NULL after the last */
} trend;

typedef struct review {
    history past;
    trend *trends; /* one for each series */
    failing_list failing;
    confirmation_list confirmations;
    json_t *postponed; /* a set of "RUN NAME" */
    double threshold_percent;
} review;
