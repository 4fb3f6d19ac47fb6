#pragma once

#include "base/failure.h"
#include "bench/worker/shim.h"

/* Loads the shim for the rest of the process's life. NULL if it, or a library it needs, will not.
 */
const shim *shim_load(failure *error);
