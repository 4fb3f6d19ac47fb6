/* The findings in the summary, failing benchmarks among them. */
#pragma once

#include "history/review.h"

#define FAILING_BENCHMARK "failing benchmark"

/* The open ones, and then the fixed ones from the latest back. */
json_t *findings_json(database *store, const review *reviewed);
