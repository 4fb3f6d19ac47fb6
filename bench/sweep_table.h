/* A sweep's document as a person reads it. */
#pragma once

#include "bench/plan.h"
#include "json/json.h"

void sweep_print_table(const sweep_plan *plan, const json_t *document);
