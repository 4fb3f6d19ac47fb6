/* fuzz's --replay and --debug: from the paths that are given to the entries that they are for. */
#pragma once

#include "cli/command.h"
#include "fuzz/driver/fuzz_entry.h"

/* `run` gets a problem for each entry that has a file. */
bool replay_given(const invocation *call, const entry_list *entries, run_result *run,
                  failure *error);

/* It returns only if gdb could not take this process's place. */
bool debug_given(const invocation *call, const entry_list *entries, failure *error);
