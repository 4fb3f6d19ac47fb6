/* Sources where a command takes problems. spar builds them into a program, which then gets the rest
 * of the command line. */
#pragma once

#include "cli/command.h"

bool has_source_operands(const invocation *call);

/* Returns only on failure, or under MPI with the program's exit status. */
exit_status run_sources(const invocation *call, failure *error);

/* Fails if the options for sources were given without any. */
bool check_no_source_options(const invocation *call, failure *error);
