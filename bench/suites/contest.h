/* Two builds, measured side by side: by time, in turns, or by their instructions. */
#pragma once

#include "bench/suites/contest_state.h"

/* By time, with the usual numbers of rounds and no deadline. */
contest_rules contest_usual_rules(double threshold_percent, int jobs);

/* It borrows from both projects, which have been built. It fails only if it is strict. Free it
 * whatever the outcome. */
bool contest_run(contest *match, project *before, project *after, const contest_rules *rules,
                 failure *error);
/* Adds its alarms to the result, and all that it could not settle. */
void contest_report(const contest *match, run_result *run);

/* Forgets that a benchmark failed on the new side, where that proves to be no fault of its own. */
void contest_withdraw(contest *match, const char *name);

void contest_free(contest *match);
