/* What the corpus so far reaches in the user's sources, counted by llvm-cov. */
#pragma once

#include "fuzz/driver/fuzz_entry.h"
#include "fuzz/driver/lcov.h"
#include "result/result.h"

/* For each entry, whose program must be built for coverage, fills in its problem in `run`. It
 * writes OUT/coverage, and nothing else. `subjects` are all that this program has, so that one is
 * not held to the files of another. */
bool coverage_measure(const entry_list *entries, subject *const *subjects, const char *out,
                      run_result *run, failure *error);
