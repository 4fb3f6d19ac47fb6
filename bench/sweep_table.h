/* A sweep's document as a person reads it. */
#pragma once

#include "bench/plan.h"
#include "json/json.h"

/* False, with nothing printed, if the document has benchmarks that the plan does not. */
bool sweep_print_table(const sweep_plan *plan, const json_t *document);
