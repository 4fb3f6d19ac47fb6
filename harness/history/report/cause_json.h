/* What a night has found out about a regression that it measured again side by side. */
#pragma once

#include "history/trend.h"

/* {"confirmed", "sentence"}, and as far as they are known "commit", "subject", "functions" and the
 * rest of the confirmation's cause. The change must have a confirmation. */
json_t *cause_json(const series *line, const change *step);
