/* bench/preload's module, as a file that the programs which spar starts can load. */
#pragma once

#include "base/failure.h"

/* Writes it into `folder`, and returns a descriptor that must stay open while it is used; or -1. */
int preload_unpack(const char *folder, failure *error);

/* The name by which LD_PRELOAD can take a file that this process has open. That variable has no way
 * to quote a path. The caller frees it. */
char *preload_name(int descriptor);
