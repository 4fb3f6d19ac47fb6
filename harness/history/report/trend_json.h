/* One benchmark's entry in the summary, from the trend of its leading metric. */
#pragma once

#include "history/review.h"

json_t *trend_json(const database *store, const review *reviewed, const trend *benchmark,
                   const char *program);
