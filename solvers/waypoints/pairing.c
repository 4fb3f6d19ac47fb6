#include "solvers/waypoints/pairing.h"

#include "solvers/waypoints/waypoints.h"

enum {
    OPENING = 1,
    CLOSING,
    FIRST_LEG,
    END_BITS = 4,
    END_MASK = (1 << END_BITS) - 1,
};

_Static_assert(FIRST_LEG + DENSE_MAX_STOPS - 2 <= END_MASK, "every leg needs a label");

static unsigned end_at(pairing ends, int position) {
    return ends >> (END_BITS * position) & END_MASK;
}

static pairing ends_before(pairing ends, int position) {
    return ends & (((pairing)1 << (END_BITS * position)) - 1);
}

static pairing with_end(pairing ends, int position, unsigned end) {
    return ends ^ (pairing)(end_at(ends, position) ^ end) << (END_BITS * position);
}

static pairing inserted(pairing ends, int position, unsigned end) {
    pairing kept = ends_before(ends, position);
    return with_end(kept | (ends ^ kept) << END_BITS, position, end);
}

static pairing without_two(pairing ends, int position) {
    pairing moved = ends >> (2 * END_BITS);
    return ends_before(ends, position) | (moved ^ ends_before(moved, position));
}

static int partner_of(pairing ends, int position) {
    int direction = end_at(ends, position) == OPENING ? 1 : -1;
    for (int depth = direction; depth != 0;) {
        position += direction;
        depth += (end_at(ends, position) == OPENING) - (end_at(ends, position) == CLOSING);
    }
    return position;
}

/* Joins the end at `position` to the next one. Two labels may meet only if they are the same, which
 * completes their leg, and the two ends of one piece would make a loop. */
static pairing joined(pairing ends, int position) {
    unsigned left = end_at(ends, position);
    unsigned right = end_at(ends, position + 1);
    if (left >= FIRST_LEG && right >= FIRST_LEG) {
        return left == right ? without_two(ends, position) : DEAD_PAIRING;
    }
    if (left == OPENING && right == CLOSING) {
        return DEAD_PAIRING;
    }
    /* One piece's far end takes the place of the other piece's near end. */
    if (left >= FIRST_LEG || (left == OPENING && right == OPENING)) {
        ends = with_end(ends, partner_of(ends, position + 1), left);
    } else if (right != OPENING) {
        ends = with_end(ends, partner_of(ends, position), right);
    }
    return without_two(ends, position);
}

pairing pairing_after(pairing before, const junction *cell) {
    int position = cell->position;
    if (cell->leg_count == 0) {
        return cell->arriving == 2
                   ? joined(before, position)
                   : inserted(inserted(before, position, CLOSING), position, OPENING);
    }
    pairing ends = before;
    for (int i = 0; i < cell->leg_count && ends != DEAD_PAIRING; i++) {
        ends = inserted(ends, position, FIRST_LEG + (unsigned)cell->legs[i]);
        ends = i < cell->arriving ? joined(ends, position) : ends;
    }
    return ends;
}
