/* What was measured, and on what. */
#pragma once

#include "base/json/json.h"

/* Sets spar_version, spar_commit, spar_dirty, spar_compiler, spar_flags, spar_cpu and spar_isa.
 * What cannot be known is the empty string. */
void provenance_add(json_t *context);
