/* Sources where a command takes problems. spar builds them into a program, which then gets the rest
 * of the command line. Harnesses have no such program, so for them `fuzz` runs in spar itself. */
#pragma once

#include "cli/command.h"
#include "sources/sources.h"

bool is_source_operand(const invocation *call, const char *operand);
bool has_source_operands(const invocation *call);

/* Free them whatever the outcome. */
bool invocation_sources(const invocation *call, source_set *sources, failure *error);
/* The sources and their options, quoted for a shell. The caller frees it. */
char *sources_as_words(const invocation *call, const source_set *sources);

/* Which twin the command needs, if it needs one. */
program_kind twin_kind(const invocation *call);

/* Returns only on failure, from fuzzing harnesses, or under MPI with the program's exit status. */
exit_status run_sources(const invocation *call, failure *error);

/* Fails if the options for sources were given without any. */
bool check_no_source_options(const invocation *call, failure *error);
