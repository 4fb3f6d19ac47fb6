#include "solvers/waypoints/catalogue.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 8 /* a power of two, as every later one is */
};

/* The slot that holds the pairing's number, or else the empty one where it belongs. */
static uint32_t *find_slot(const catalogue *known, pairing wanted) {
    size_t mask = 2 * (size_t)known->capacity - 1;
    size_t slot = (wanted ^ wanted >> 29) * 0x9E3779B97F4A7C15 >> 32 & mask;
    while (known->slots[slot] && known->pairings[known->slots[slot]] != wanted) {
        slot = (slot + 1) & mask;
    }
    return &known->slots[slot];
}

static void grow(catalogue *known, const workspace *space) {
    const pairing *old = known->pairings;
    known->capacity = old ? 2 * known->capacity : FIRST_CAPACITY;
    known->pairings = workspace_allocate(space, known->capacity, sizeof *known->pairings);
    known->slots = workspace_zeroed(space, 2 * (size_t)known->capacity, sizeof *known->slots);
    for (uint32_t number = FIRST_NUMBER; old && number <= known->last_number; number++) {
        known->pairings[number] = old[number];
        *find_slot(known, old[number]) = number;
    }
}

uint32_t catalogue_number(catalogue *known, pairing wanted, const workspace *space) {
    if (wanted == DEAD_PAIRING) {
        return DEAD_NUMBER;
    }
    if (known->last_number + 1 >= known->capacity) {
        grow(known, space);
    }
    uint32_t *slot = find_slot(known, wanted);
    if (!*slot) {
        *slot = ++known->last_number;
        known->pairings[*slot] = wanted;
    }
    return *slot;
}

void renumbering_extend(renumbering *table, uint32_t last, const junction *cell,
                        const catalogue *before, catalogue *after, const workspace *space) {
    if (table->capacity <= last) {
        const uint32_t *old = table->numbers;
        table->numbers = workspace_allocate(space, before->capacity, sizeof *old);
        if (old) {
            memcpy(table->numbers, old, table->capacity * sizeof *old);
        }
        table->capacity = before->capacity;
    }
    while (table->last_before < last) {
        pairing next = pairing_after(before->pairings[++table->last_before], cell);
        uint32_t number = catalogue_number(after, next, space);
        table->numbers[table->last_before] = number;
        table->last_after = number > table->last_after ? number : table->last_after;
    }
}
