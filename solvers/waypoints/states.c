#include "solvers/waypoints/states.h"

#include <string.h>

void state_list_grow(state_list *list, const workspace *space) {
    list->capacity += list->capacity / 4 + 64;
    /* Positions are 32 bits wide. Past that, ask for what no caller can give. */
    size_t bytes = list->capacity <= UINT32_MAX ? list->capacity * sizeof(state) : SIZE_MAX;
    list->items = space->resize(space->owner, list->items, bytes);
}

void state_finder_reset(state_finder *finder, size_t count, const workspace *space) {
    finder->bits = 4;
    while ((size_t)1 << finder->bits <= 2 * count) {
        finder->bits++;
    }
    size_t slots = (size_t)1 << finder->bits;
    if (slots > finder->capacity) {
        finder->capacity = slots;
        finder->slots = space->resize(space->owner, finder->slots, slots * sizeof *finder->slots);
    }
    memset(finder->slots, 0, slots * sizeof *finder->slots);
}
