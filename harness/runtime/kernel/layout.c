#include "runtime/kernel/layout.h"

#include "base/heap.h"
#include "runtime/kernel/record.h"

#include <sys/mman.h>

enum {
    GUARD_BYTES = 1 << 20, /* so that even an access a whole row too far lands in it */
    SPARE_BYTES = 1 << 16, /* for offsets and canaries; a multiple of any page size */
    SLOT_BYTES = LARGEST_BUFFER + SPARE_BYTES,
    /* Equal offsets in a page would make loads wait for unrelated stores. */
    TIMED_STEP = 9 * VECTOR_ALIGNMENT,
    PAGE_BYTES = 4096,
};

unsigned layout_draw(draw_source *draws) {
    const uint64_t choices = (uint64_t)2 * VECTOR_ALIGNMENT; /* half of them touch a guard */
    uint64_t drawn = draws_next(draws, POISON_COUNT * choices - 1);
    uint64_t choice = drawn % choices;
    uint64_t pattern = choice % 2 == 1   ? SCATTERED + choice / 2
                       : choice % 4 == 0 ? ALL_AT_END
                                         : ALL_AT_START;
    return (unsigned)(drawn / choices * LAYOUT_PATTERNS + pattern);
}

unsigned layout_by_turn(unsigned turn) {
    const unsigned guarded = ONE_MISALIGNED;
    if (turn < guarded * POISON_COUNT) {
        return turn / guarded * LAYOUT_PATTERNS + turn % guarded;
    }
    turn -= guarded * POISON_COUNT;
    return turn / (LAYOUT_PATTERNS - guarded) * LAYOUT_PATTERNS + guarded +
           turn % (LAYOUT_PATTERNS - guarded);
}

uint8_t layout_poison(unsigned layout) {
    return poisons[layout / LAYOUT_PATTERNS % POISON_COUNT];
}

static char *reserve(size_t bytes, int protection) {
    void *region =
        mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return heap_checked(region == MAP_FAILED ? NULL : region);
}

static void map_slot(buffer_slot *slot) {
    slot->start = reserve(SLOT_BYTES + 2 * (size_t)GUARD_BYTES, PROT_NONE) + GUARD_BYTES;
    slot->copy = reserve(SLOT_BYTES, PROT_READ | PROT_WRITE);
}

static void widen_slot(buffer_slot *slot, size_t needed) {
    size_t room = SPARE_BYTES;
    while (room < needed && room < LARGEST_BUFFER) {
        room *= 2;
    }
    slot->bytes = room + SPARE_BYTES;
    slot->start = heap_checked(
        mprotect(slot->start, slot->bytes, PROT_READ | PROT_WRITE) == 0 ? slot->start : NULL);
}

/* Every buffer meets every offset. With the first poison they all have the same one; with the
 * others each steps at its own odd pace, so that they also differ from each other. */
static size_t scattered_offset(unsigned layout, size_t index) {
    size_t poison = layout / LAYOUT_PATTERNS;
    size_t step = layout % LAYOUT_PATTERNS - SCATTERED;
    return (step * (1 + 2 * poison * index) + 23 * poison * index) % VECTOR_ALIGNMENT;
}

char *layout_place(buffer_slot *slot, unsigned layout, size_t index, size_t before, size_t bytes,
                   size_t alignment) {
    if (!slot->start) {
        map_slot(slot);
    }
    if (before + bytes + SPARE_BYTES > slot->bytes) {
        widen_slot(slot, before + bytes);
    }
    unsigned pattern = layout % LAYOUT_PATTERNS;
    size_t offset = PAGE_BYTES + (before + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    if (layout == TIMED_LAYOUT) {
        offset += index * TIMED_STEP % PAGE_BYTES;
    } else if (pattern <= ALL_AT_END) {
        offset = pattern == ALL_AT_END ? slot->bytes - bytes : before + alignment - 1;
    } else if (pattern >= SCATTERED) {
        offset += scattered_offset(layout, index) * (alignment > VECTOR_ALIGNMENT ? alignment : 1) %
                  (SPARE_BYTES / 2);
    } else if (pattern - ONE_MISALIGNED == index) {
        offset += alignment;
    }
    return slot->start + (offset & ~(alignment - 1));
}

static size_t at_most_a_canary(ptrdiff_t room) {
    return room < CANARY_BYTES ? (size_t)room : CANARY_BYTES;
}

size_t slot_room_before(const buffer_slot *slot, const char *start) {
    return at_most_a_canary(start - slot->start);
}

size_t slot_room_after(const buffer_slot *slot, const char *end) {
    return at_most_a_canary(slot->start + slot->bytes - end);
}

bool slot_is_guarded_at(const buffer_slot *slot, const void *address) {
    uintptr_t first = (uintptr_t)slot->start - GUARD_BYTES;
    return slot->start && (uintptr_t)address - first < SLOT_BYTES + 2 * (size_t)GUARD_BYTES;
}
