#include "base/hash/seen.h"

#include "base/hash/hash.h"
#include "base/heap.h"

enum {
    FIRST_CAPACITY = 1 << 8,
    LAST_CAPACITY = 1 << 22,
};

struct seen_slot {
    uint64_t hash; /* 0 in an empty slot */
    uint32_t note;
};

static uint64_t key_of(const spar_text *text) {
    return hash_bytes(text_string(text), text->length, 0) | 1ULL << 63;
}

static seen_slot *slot_for(const seen_set *set, uint64_t hash) {
    size_t at = hash & (set->capacity - 1);
    while (set->slots[at].hash && set->slots[at].hash != hash) {
        at = (at + 1) & (set->capacity - 1);
    }
    return &set->slots[at];
}

static void grow(seen_set *set) {
    seen_set old = *set;
    set->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    set->slots = heap_zeroed(set->capacity, sizeof *set->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].hash) {
            *slot_for(set, old.slots[i].hash) = old.slots[i];
        }
    }
    free(old.slots);
}

bool seen_add(seen_set *set, const spar_text *text, uint32_t *note) {
    if (2 * set->count >= set->capacity && set->capacity < LAST_CAPACITY) {
        grow(set);
    }
    uint64_t hash = key_of(text);
    seen_slot *slot = slot_for(set, hash);
    bool is_new = !slot->hash;
    if (!is_new && note) {
        *note = slot->note;
    } else if (is_new && 2 * set->count < set->capacity) {
        *slot = (seen_slot){hash, note ? *note : 0};
        set->count++;
    }
    return is_new;
}

bool seen_has(const seen_set *set, const spar_text *text) {
    return set->capacity > 0 && slot_for(set, key_of(text))->hash != 0;
}

void seen_free(seen_set *set) {
    free(set->slots);
    *set = (seen_set){0};
}
