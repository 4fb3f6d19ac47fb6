/* How verify and merge end. */
#pragma once

#include "cli/command.h"
#include "output/shard_json.h"

/* Prints the result, as a shard if `shard` is set, and writes --junit. `error` may already hold a
 * failure, which then decides the status. */
exit_status verify_conclude(const invocation *call, const run_result *run, const shard_label *shard,
                            failure *error);
