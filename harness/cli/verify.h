/* The two ways to verify. Each fills a result that has its seed and its shard. It returns false if
 * the arguments are at fault; any later error is the result's. */
#pragma once

#include "cli/resolve.h"

/* The running program's own problems and kernel tests. */
bool verify_own(const invocation *call, run_result *run, failure *error);

bool verify_targets(const invocation *call, chosen_targets *chosen, run_result *run,
                    failure *error);

/* Opens gdb in this process's place, unless that fails, or gdb is what started it. */
exit_status verify_debug(const invocation *call, chosen_targets *chosen, failure *error);
