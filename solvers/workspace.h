/* What a kernel gets from its caller. Kernels never allocate, print or exit on their own. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Memory is aligned for vectors, is never NULL, and is the caller's to free afterwards. */
typedef struct workspace {
    void *(*allocate)(void *owner, size_t bytes);
    void *(*resize)(void *owner, void *block, size_t bytes); /* NULL, or a block of its own */
    void (*progress)(void *owner, uint64_t done, uint64_t total);
    int (*threads)(void *owner);
    void *owner;
} workspace;

static inline void *workspace_allocate(const workspace *space, size_t count, size_t size) {
    return space->allocate(space->owner, count * size);
}

static inline void *workspace_zeroed(const workspace *space, size_t count, size_t size) {
    return memset(workspace_allocate(space, count, size), 0, count * size);
}
