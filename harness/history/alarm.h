/* What a run has to report: the regressions and failing benchmarks that no earlier run has. */
#pragma once

#include "history/review.h"

/* Runs are given by the least of their ids: a command's own runs are the last that were stored. */

bool trend_raises_alarm(const review *reviewed, const trend *benchmark, int64_t first_run);
bool review_raises_alarm(const review *reviewed, int64_t first_run);

/* Keeps them from failing a later run. Call it only once the user has been told. */
bool alarms_mark_reported(const char *path, const review *reviewed, int64_t first_run,
                          failure *error);
