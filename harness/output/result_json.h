/* A run's result as the JSON of docs/cli.md. */
#pragma once

#include "findings/result.h"
#include "json/json.h"

/* "problems" keeps the run's order, so a command can add fields of its own to each. */
json_t *result_to_json(const run_result *run);

extern const char *const check_kind_keys[CHECK_KINDS];
