/* A whole run of `spar fuzz`: the budget shared among the targets of some problems. */
#pragma once

#include "fuzz/driver/campaign_plan.h"
#include "fuzz/driver/triage.h"

/* `run` has a problem for each of `entries`, which this fills in. */
bool campaign_run(const campaign *plan, const entry_list *entries, run_result *run, failure *error);
