/* From a benchmark's changes to its verdict today. */
#pragma once

#include "history/trend.h"

/* Settles which regressions were undone or accepted, and sets `judged`, `cause` and `unreported`.
 */
void judge_standing(trend *benchmark);
