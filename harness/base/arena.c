#include "base/arena.h"

#include "base/heap.h"
#include "base/machine.h"
#include "base/units.h"

#include <string.h>
#include <sys/mman.h>

/* In a program that has AddressSanitizer, a poisoned gap follows each allocation, so an overflow is
 * still seen. That is decided when it is linked, since the library itself may be built without.
 * NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
void __asan_poison_memory_region(const volatile void *start, size_t size) __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void *start, size_t size) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

static bool is_sanitized(void) {
    return __builtin_expect(__asan_poison_memory_region != NULL, false);
}

enum {
    ALIGNMENT = 32,
    RED_ZONE = 32,
    SMALLEST_CHUNK = 1 << 16,
    HUGE_PAGE = 1 << 21,
    ALWAYS_AVAILABLE = 1 << 23,
};

struct arena_chunk {
    arena_chunk *next;
    size_t capacity;
    _Alignas(ALIGNMENT) char bytes[];
};

struct arena_block {
    void *bytes;
    size_t size;
};

static void check_limit_closely(arena *memory, size_t held, size_t more) {
    if (more > PTRDIFF_MAX / 2) {
        out_of_memory("%s was asked for at once", format_size(more).text);
    }
    if (memory->limit == HALF_OF_AVAILABLE && held + more > ALWAYS_AVAILABLE) {
        memory->limit = machine_memory() / 2;
    }
    if (memory->limit && held + more > memory->limit) {
        out_of_memory("this input needs more than the %s that --memory allows",
                      format_size(memory->limit).text);
    }
}

static inline void check_limit(arena *memory, size_t more) {
    size_t held = memory->top.handed_out + memory->block_bytes;
    if (more > ALWAYS_AVAILABLE || held + more > ALWAYS_AVAILABLE || held + more > memory->limit) {
        check_limit_closely(memory, held, more);
    }
}

static void free_chunks(arena_chunk *chunk) {
    while (chunk) {
        arena_chunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}

static arena_chunk *new_chunk(size_t bytes) {
    size_t size = sizeof(arena_chunk) + (bytes > SMALLEST_CHUNK ? bytes : SMALLEST_CHUNK);
    bool huge = size >= HUGE_PAGE;
    void *block = NULL;
    bool granted = posix_memalign(&block, huge ? HUGE_PAGE : ALIGNMENT, size) == 0;
    arena_chunk *chunk = heap_checked(granted ? block : NULL);
    if (huge) {
        madvise(chunk, size, MADV_HUGEPAGE); /* only a hint: fewer faults and TLB misses */
    }
    *chunk = (arena_chunk){.capacity = size - sizeof(arena_chunk)};
    if (is_sanitized()) {
        __asan_poison_memory_region(chunk->bytes, chunk->capacity);
    }
    return chunk;
}

/* Spare chunks that are too small are dropped, so that what is kept stays near the peak. */
static arena_chunk *next_chunk(arena *memory, size_t bytes) {
    arena_chunk **link = memory->top.chunk ? &memory->top.chunk->next : &memory->chunks;
    if (!*link || (*link)->capacity < bytes) {
        free_chunks(*link);
        *link = new_chunk(bytes);
    }
    return *link;
}

static void *fill_new(const arena *memory, void *start, size_t bytes) {
    if (__builtin_expect(memory->poisoned_bytes > 0, false)) {
        memset(start, memory->poison,
               bytes < memory->poisoned_bytes ? bytes : memory->poisoned_bytes);
    }
    return start;
}

void *arena_alloc(arena *memory, size_t bytes) {
    check_limit(memory, bytes);
    size_t padded =
        (bytes + (is_sanitized() ? RED_ZONE : 0) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    arena_mark *top = &memory->top;
    if (!top->chunk || top->chunk->capacity - top->used < padded) {
        top->chunk = next_chunk(memory, padded);
        top->used = 0;
    }
    void *block = top->chunk->bytes + top->used;
    top->used += padded;
    top->handed_out += padded;
    if (is_sanitized()) {
        __asan_unpoison_memory_region(block, bytes);
    }
    return fill_new(memory, block, bytes);
}

static arena_block *block_record(arena *memory, const void *bytes) {
    size_t *count = &memory->top.block_count;
    for (size_t i = *count; bytes && i-- > 0;) {
        if (memory->blocks[i].bytes == bytes) {
            return &memory->blocks[i];
        }
    }
    memory->blocks = heap_grow(memory->blocks, *count, sizeof *memory->blocks);
    memory->blocks[*count] = (arena_block){0};
    return &memory->blocks[(*count)++];
}

void *arena_resize(arena *memory, void *block, size_t bytes) {
    arena_block *record = block_record(memory, block);
    memory->block_bytes -= record->size;
    check_limit(memory, bytes);
    size_t kept = record->size < bytes ? record->size : bytes;
    *record = (arena_block){heap_resize(block, bytes, 1), bytes};
    fill_new(memory, (char *)record->bytes + kept, bytes - kept);
    memory->block_bytes += bytes;
    return record->bytes;
}

static void poison_since(const arena *memory, arena_mark mark) {
    size_t from = mark.used;
    for (arena_chunk *chunk = mark.chunk ? mark.chunk : memory->chunks; chunk;
         chunk = chunk->next) {
        bool last = chunk == memory->top.chunk;
        __asan_poison_memory_region(chunk->bytes + from,
                                    (last ? memory->top.used : chunk->capacity) - from);
        if (last) {
            return;
        }
        from = 0;
    }
}

void arena_rewind(arena *memory, arena_mark mark) {
    while (memory->top.block_count > mark.block_count) {
        arena_block *record = &memory->blocks[--memory->top.block_count];
        memory->block_bytes -= record->size;
        free(record->bytes);
    }
    if (is_sanitized() && memory->top.chunk) {
        poison_since(memory, mark);
    }
    memory->top = mark;
}

void arena_free(arena *memory) {
    arena_rewind(memory, (arena_mark){0});
    free_chunks(memory->chunks);
    free(memory->blocks);
    *memory = (arena){0};
}
