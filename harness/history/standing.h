/* From a benchmark's changes to its verdict today. */
#pragma once

#include "history/review.h"

/* Settles which regressions were undone or accepted, and sets `judged`, `cause` and `unreported`.
 * `is_missing` says that the benchmark was left out of the latest sweep. */
void judge_standing(trend *benchmark, bool is_missing, double threshold_percent);
