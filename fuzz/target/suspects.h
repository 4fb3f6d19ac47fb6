/* Under AFL++, the inputs that `spar fuzz` should replay although they did not crash.
 *
 * Proving a leak takes as long as a thousand executions, and dying of harmless undefined behaviour
 * would hide all the code behind it. So such an execution goes on, and its input is written down if
 * it is the first of its sort. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Call it before the fork server starts, so that what has been seen outlasts each crash. */
void suspects_start(void);

/* Whether this is the first call for the place, which is any number that stands for one. */
bool suspects_place_is_new(uint64_t place);
/* Whether this execution took an edge that no execution did for which this was called before. */
bool suspects_path_is_new(void);

void suspects_add(const uint8_t *bytes, size_t length);
