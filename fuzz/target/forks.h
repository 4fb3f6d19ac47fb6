/* What a fuzz target must know and do when it forks. */
#pragma once

#include <stdbool.h>

/* Then a fork would lack some of what the harness has set up. */
bool has_several_threads(void);

/* AFL++'s fork server leaves the process group, and its children wait stopped between inputs. If
 * an engine were killed, nothing else would end them. */
void die_with_parent(void);

/* For a death by a fault that has no signal, and so looks like an ordinary exit. Once the first
 * function has been called, a fork can leave a note of it for its parent to take. */
void death_notes_start(void);
void death_note_leave(void);
bool death_note_take(void);
