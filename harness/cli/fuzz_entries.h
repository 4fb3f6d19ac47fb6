/* From fuzz's targets to what the fuzzer runs. */
#pragma once

#include "build/sources.h"
#include "cli/resolve.h"
#include "fuzz/driver/fuzz_entry.h"

program_kind twin_kind(const invocation *call);

/* Builds the targets' harnesses, or finds the running program's problems. Sources that hold
 * problems or kernel tests give none, since their own program fuzzes those. An entry that cannot be
 * built is the result's error. False if the arguments are at fault. Free the list whatever the
 * outcome. */
bool find_fuzz_entries(const invocation *call, chosen_targets *chosen, entry_list *entries,
                       run_result *run, failure *error);
