/* The harnesses under `fuzz` in a project's spar.yaml. */
#pragma once

#include "cli/command.h"
#include "fuzz/driver/fuzz_entry.h"

/* Builds them, and adds to `chosen` the names of those that the operands ask for. One that does not
 * build becomes an entry with an `error`. */
bool add_project_entries(const invocation *call, entry_list *entries, string_list *chosen,
                         failure *error);
