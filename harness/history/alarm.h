/* What a run has to report: the regressions and failing benchmarks that no earlier run has. */
#pragma once

#include "history/review.h"
#include "result/unchecked.h"

/* Runs are given by the least of their ids: a command's own runs are the last that were stored. */

bool trend_raises_alarm(const review *reviewed, const trend *benchmark, int64_t first_run);
bool review_raises_alarm(const review *reviewed, int64_t first_run);

/* Keeps them from failing a later run. Call it only once the user has been told. */
bool alarms_mark_reported(const char *path, const review *reviewed, int64_t first_run,
                          failure *error);

/* Adds the benchmarks of those runs that have no clear verdict, and those that they are the first
 * to lack. */
void review_add_doubts(const review *reviewed, int64_t first_run, unchecked_list *list);
