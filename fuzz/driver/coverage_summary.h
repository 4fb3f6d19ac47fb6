/* What `spar fuzz --coverage` prints. */
#pragma once

#include "findings/result.h"
#include "fuzz/driver/lcov.h"
#include "json/json.h"

json_t *coverage_to_json(const line_coverage *coverage);

/* `coverages` has one for each of the run's problems. */
void coverage_print_text(const run_result *run, const line_coverage *coverages, const char *out);
