/* The latest inputs of this process, in case a crash turns out to need the earlier ones. The
 * memory is shared with forks, so it outlasts the process. */
#pragma once

#include "base/text.h"

void journal_start(void);

/* For a process that has run nothing yet. */
void journal_clear(void);

/* The oldest inputs make room. */
void journal_add(const uint8_t *bytes, size_t length);

/* For an input that this process will not run after all. */
void journal_drop_last(void);

/* These point into the journal. The whole is laid out as protocol.h says. */
spar_text journal_last(void);
spar_text journal_whole(void);
