/* What `spar fuzz` prints at the end. `tallies` has an entry for each of the run's problems. */
#pragma once

#include "fuzz/driver/campaign.h"

void fuzz_print_json(const run_result *run, const problem_tally *tallies);
void fuzz_print_text(const run_result *run, const problem_tally *tallies);
