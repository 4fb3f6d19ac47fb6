/* What the corpus so far reaches in the user's sources, counted by llvm-cov. */
#pragma once

#include "findings/result.h"
#include "fuzz/driver/fuzz_entry.h"
#include "fuzz/driver/lcov.h"

/* For each entry, whose program must be built for coverage, fills in one of `coverages` and its
 * result in `run`. It writes OUT/coverage, and nothing else. `subjects` are all that this program
 * has, so that one is not held to the files of another. */
bool coverage_measure(const entry_list *entries, subject *const *subjects, const char *out,
                      run_result *run, line_coverage *coverages, failure *error);
