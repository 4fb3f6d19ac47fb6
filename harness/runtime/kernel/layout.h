/* Where a run's buffers lie. Each has a slot of its own between two guard regions, which is mapped
 * once, so a case costs no system call. A layout is a number that decides, for every buffer,
 * whether it touches the start of its slot, or the end, or lies at some offset between canaries.
 * There are few enough for a replay to try them all, so a saved input need not name one. */
#pragma once

#include "runtime/subject/arrangements.h"

#include <stdbool.h>

enum {
    MOST_BUFFERS = 256,
    SINGLED_OUT_BUFFERS = 16,
    CANARY_BYTES = 64,
    VECTOR_ALIGNMENT = 64, /* the most that any instruction asks for */
};

/* A layout is one of these patterns, with one of the poisons. */
enum {
    ALL_AT_START,
    ALL_AT_END,
    ONE_MISALIGNED, /* and the next ones: only that buffer is, which shows whose alignment matters
                     */
    SCATTERED = ONE_MISALIGNED + SINGLED_OUT_BUFFERS,
    LAYOUT_PATTERNS = SCATTERED + VECTOR_ALIGNMENT,
    LAYOUTS = POISON_COUNT * LAYOUT_PATTERNS,
    ASSURED_LAYOUTS =
        ONE_MISALIGNED * POISON_COUNT + 4, /* both guards, and the first few buffers misaligned */
    TIMED_LAYOUT = LAYOUTS,                /* aligned, and at different offsets in their pages */
};

/* Start from {0}. */
typedef struct buffer_slot {
    char *start;  /* NULL until it is first used */
    size_t bytes; /* that can be used; the rest is a guard too, so that a loop that runs away soon
                     ends */
    char *copy;   /* for what an input held before the call */
} buffer_slot;

/* Those that touch a guard come most often. */
unsigned layout_draw(draw_source *draws);

/* All of them, the most telling first. */
unsigned layout_by_turn(unsigned turn);

/* The byte that a variant finds in its outputs and around its buffers. */
uint8_t layout_poison(unsigned layout);

/* Where buffer number `index` starts, with room for `before` more bytes before that. `alignment` is
 * a power of two, up to a page's size. */
char *layout_place(buffer_slot *slot, unsigned layout, size_t index, size_t before, size_t bytes,
                   size_t alignment);

/* How many canary bytes there is room for on each side of a buffer. */
size_t slot_room_before(const buffer_slot *slot, const char *start);
size_t slot_room_after(const buffer_slot *slot, const char *end);

bool slot_is_guarded_at(const buffer_slot *slot, const void *address);
