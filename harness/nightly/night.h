/* One night: its stages, run within a budget, and what they brought. */
#pragma once

#include "nightly/night_state.h"

/* Runs every stage. Nothing is stored yet. */
night night_run(const night_plan *plan);

/* Adds the night to the history, and returns its id there. */
int64_t night_record(const night *tonight, database *store);

/* For a night that the history could not take: writes what each stage printed under the --out
 * folder, or else in a temporary one, and says where. */
void night_save_aside(const night *tonight);

bool night_has_findings(const night *tonight);

void night_free(night *tonight);
