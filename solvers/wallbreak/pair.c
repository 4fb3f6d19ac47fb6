/* In a winding corridor each front is a single cell, step after step. The two cells then stay in
 * registers, and a step costs about half of what it does through the fronts' buffers. */
#include "solvers/wallbreak/steps.h"

/* The cell's one unseen neighbour, or the cell itself if it has none or several. This is
 * only_way_on, in branches that the CPU can guess. */
static inline uint32_t next_cell(const uint64_t *unseen, uint32_t cell, size_t stride) {
    uint32_t pitch = (uint32_t)stride * 64;
    if (is_near_edge(cell, 1)) {
        return cell + (uint32_t)only_way_on(unseen, cell, (int32_t)pitch);
    }
    const uint64_t *word = unseen + cell / 64;
    unsigned left = (cell - 1) % 64;
    uint64_t sides = *word >> left & (WAY_LEFT | WAY_RIGHT);
    uint64_t up = *(word - stride) >> left & OWN_COLUMN;
    uint64_t down = word[stride] >> left & OWN_COLUMN;
    if (!sides) {
        return up == down ? cell : up ? cell - pitch : cell + pitch;
    }
    if ((up | down) || sides == (WAY_LEFT | WAY_RIGHT)) {
        return cell;
    }
    return sides == WAY_LEFT ? cell - 1 : cell + 1;
}

int follow_pair(const fronts *search, uint32_t goal, int most_steps) {
    const layers unseen = search->unseen;
    const size_t stride = (size_t)search->pitch / 64;
    uint32_t unbroken = *search->unbroken.first;
    uint32_t broken = *search->broken.first;
    int steps_left = most_steps;
    for (; steps_left > 0 && broken != goal; steps_left--) {
        uint32_t next_broken = next_cell(unseen.broken, broken, stride);
        if (next_broken == broken) {
            break;
        }
        uint32_t next_unbroken = next_cell(unseen.unbroken, unbroken, stride);
        if (next_unbroken == unbroken) {
            break;
        }
        /* A leap to where the broken front is about to step gains nothing, so that is marked first.
         */
        flip(unseen.broken, next_broken);
        if (can_leap(unseen.broken, unbroken, stride)) {
            flip(unseen.broken, next_broken);
            break;
        }
        flip(unseen.unbroken, next_unbroken);
        unbroken = next_unbroken;
        broken = next_broken;
    }
    *search->unbroken.first = unbroken;
    *search->broken.first = broken;
    return most_steps - steps_left;
}
