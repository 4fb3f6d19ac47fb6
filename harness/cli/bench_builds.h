/* What `bench` does with whole builds, each benchmark in processes of its own: a project's sweep,
 * instruction counts, and --against. */
#pragma once

#include "cli/command.h"

exit_status bench_project(const invocation *call, failure *error);

/* For these benchmarks of the running program. */
exit_status bench_own_build(const invocation *call, const string_list *names, failure *error);
