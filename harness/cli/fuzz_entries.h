/* From the command line of `spar fuzz` to what it works on: this program's problems, the harnesses
 * among some sources, those of a script, or those of a project. */
#pragma once

#include "cli/command.h"
#include "fuzz/driver/fuzz_entry.h"

/* Builds what has to be built, for coverage if that is asked for. Only in a project may an entry
 * have an `error`, since there it costs only itself. Free the list whatever the outcome. */
bool invocation_fuzz_entries(const invocation *call, entry_list *entries, failure *error);
