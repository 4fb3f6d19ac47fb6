/* The rules that each suite had in its last run, so that a history is judged alike wherever it is
 * opened. */
#pragma once

#include "bench/stats/gauge.h"
#include "history/database.h"

void rules_store(database *store, const char *suite, const rule_list *rules);

/* The caller frees the list. */
rule_list rules_load(database *store, const char *suite);
