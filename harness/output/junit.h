/* A run's result as JUnit XML: a suite for each problem and a test case for each solver. */
#pragma once

#include "findings/result.h"

bool junit_write(const run_result *run, const char *path, failure *error);
