/* The tokens that AFL++ splices into inputs. */
#pragma once

#include "fuzz/driver/fuzz_target.h"

/* Writes to `path`, in AFL++'s format: the constants that the target's code compares with, the
 * dictionaries that come with spar, and the entry's own. */
bool dictionary_write(const fuzz_target *target, const char *path, failure *error);
