/* The ways to benchmark that take a process for each measurement. Each publishes its result. */
#pragma once

#include "cli/resolve.h"
#include "bench/suites/bout.h"

/* A project's suites, or the instructions of a spar program's benchmarks. */
exit_status bench_survey(const invocation *call, project *plan, const selection *chosen, effort how,
                         failure *error);

exit_status bench_against(const invocation *call, project *plan, const selection *chosen,
                          effort how, failure *error);

/* Whether --against names a spar program, and not a revision. */
bool against_names_spar_program(const invocation *call);
