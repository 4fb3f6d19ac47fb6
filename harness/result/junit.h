/* A run's result as JUnit XML: a suite for each problem and a test case for each solver.
 * What is unchecked is an error if it fails the run, and is skipped otherwise. */
#pragma once

#include "result/result.h"

bool junit_write(const run_result *run, bool is_strict, const char *path, failure *error);
