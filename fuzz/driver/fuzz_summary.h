/* What `spar fuzz` prints. Each array has one element for each entry. */
#pragma once

#include "fuzz/driver/campaign.h"
#include "fuzz/driver/lcov.h"

/* `coverages` may be NULL. */
void fuzz_print_json(const run_result *run, const entry_list *entries, const problem_tally *tallies,
                     const line_coverage *coverages);
void fuzz_print_text(const run_result *run, const entry_list *entries,
                     const problem_tally *tallies);
void fuzz_print_notes(const run_result *run);
