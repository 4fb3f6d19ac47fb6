/* Holding a run without Valgrind to the instructions that ran with it. */
#pragma once

#include "base/json/json.h"

/* `samples` is what bench/preload has written, and `reached` is as callgrind_read_code makes it.
 * Whether much of the time went to code of the project's own that never ran under Valgrind. */
bool takes_another_path(const char *samples, const json_t *reached);
