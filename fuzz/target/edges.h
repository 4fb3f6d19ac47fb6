/* The compiler gives each edge a byte that counts how often it is taken. Each program and shared
 * library has one array of them, and here they are numbered as if there were only one. */
#pragma once

#include <stddef.h>
#include <stdint.h>

size_t edges_count(void);

void edges_clear(void);

/* Clears all but the first, which then only says that the target ran. Both engines need that. */
void edges_forget(void);

/* Out of the counters and into them, as far as `room` goes. */
void edges_copy(uint8_t *counts, size_t room);
void edges_restore(const uint8_t *counts, size_t room);

/* Calls `visit` for each edge that was taken. It is safe in a signal handler. */
void edges_each(void (*visit)(void *data, size_t edge, uint8_t count), void *data);
