/* Memory that is given back all at once. Start from {0}. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A limit that is worked out only once an arena has grown enough for it to matter. */
#define HALF_OF_AVAILABLE UINT64_MAX

typedef struct arena_chunk arena_chunk;
typedef struct arena_block arena_block;

/* A point to rewind to; {0} is the empty arena. */
typedef struct arena_mark {
    arena_chunk *chunk;
    size_t used; /* of that chunk */
    size_t handed_out;
    size_t block_count;
} arena_mark;

typedef struct arena {
    arena_mark top;
    arena_chunk *chunks; /* kept after a rewind, so that later cases take no page faults */
    arena_block *blocks; /* what arena_resize manages */
    size_t block_bytes;
    uint64_t limit; /* on what is handed out at one time; 0 for none */
    /* So much of each new block is filled with `poison`, so that its old contents decide nothing.
     */
    size_t poisoned_bytes;
    uint8_t poison;
} arena;

void *arena_alloc(arena *memory, size_t bytes) __attribute__((returns_nonnull));
void *arena_resize(arena *memory, void *block, size_t bytes) __attribute__((returns_nonnull));
void arena_rewind(arena *memory, arena_mark mark);
void arena_free(arena *memory);
