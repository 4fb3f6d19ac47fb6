/* Judging a whole history. */
#pragma once

#include "history/trend.h"

const char *change_kind_name(change_kind kind);

review review_history(database *store, double threshold_percent);
void review_free(review *reviewed);

/* Judges the history that `reviewed` holds, whose series have their gauges, and sets its trends. */
void review_judge(review *reviewed);

/* Whether its verdict goes into the totals: a leading metric's does, and a regression in another
 * that is watched. */
bool trend_counts(const trend *benchmark);

/* Whether it is of instructions that grew along with a confirmed regression in their time. That is
 * one regression, and it is reported as the time's. */
bool trend_repeats_lead(const trend *benchmark);

/* Its changes so far become its new normal. */
void trend_mark_accepted(database *store, const review *reviewed, const trend *benchmark);

/* Why a change is unchecked. The history then holds it back until the next night. */
#define NOT_CONFIRMED                                                                              \
    "it seems to have changed, and the next night will measure that first, since this one had no " \
    "time"

/* Whether the run of the point at this place left the benchmark as NOT_CONFIRMED. */
bool was_postponed(const review *reviewed, const series *line, size_t at);
