/* Builds a user's sources into a spar program, in the compile cache. Each file is compiled by
 * itself, so a change costs only its own. */
#pragma once

#include "base/failure.h"
#include "build/source_set.h"

/* The program's path, for the caller to free; or NULL. */
char *sources_build(const source_set *sources, program_kind kind, failure *error);
