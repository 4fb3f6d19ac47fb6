/* The ways to benchmark that take a process for each measurement. Each publishes its result. */
#pragma once

#include "bench/suites/unit.h"
#include "cli/resolve.h"

/* A project's suites, or the instructions of a spar program's benchmarks. */
exit_status bench_suites(const invocation *call, project *plan, const selection *chosen, effort how,
                         failure *error);

exit_status bench_against(const invocation *call, project *plan, const selection *chosen,
                          effort how, failure *error);

/* Whether --against names a spar program, and not a revision. */
bool against_names_spar_program(const invocation *call);
