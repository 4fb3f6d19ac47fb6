/* Watching what the code under test takes from malloc, through a sanitizer's hooks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* If `is_limited`, the process dies of a shortage once it holds more than the settings allow. */
void heap_watch_start(bool is_limited);

/* Rises with each malloc, and falls with each free. */
int64_t heap_blocks(void);

/* Whether the process has come to hold so much that a fresh one should take its place. */
bool heap_is_bloated(void);

/* Only a block that is taken between these two can be a leak. So spar's own memory is none, nor is
 * what the program takes as it starts. */
void leaks_open(void);
void leaks_close(void);

/* Has LeakSanitizer print the blocks that nothing points to, and says whether there were any. */
bool leaks_report(void);
