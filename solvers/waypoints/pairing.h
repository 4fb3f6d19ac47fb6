/* A pairing says how the paths that cross the frontier are connected, without saying where they
 * cross it. It has four bits for each crossing, from the left, and none of them is zero.
 *
 * A piece of path with both ends on the frontier shows as a pair of brackets, which nest because
 * paths cannot cross. A piece that hangs from a waypoint shows as the label of its leg. */
#pragma once

#include <stdint.h>

typedef uint64_t pairing;

/* What becomes of a pairing whose paths can no longer make a route. */
static const pairing DEAD_PAIRING = UINT64_MAX;

/* What happens in one cell. */
typedef struct junction {
    int position;  /* how many paths cross the frontier to the left of the cell */
    int arriving;  /* how many paths enter it, from above and from the left */
    int leg_count; /* how many legs end on it: 0, unless it is a waypoint */
    int legs[2];   /* the arriving paths take these in order, and the rest leave */
} junction;

/* In a plain cell, two paths that arrive are joined; if none arrives, a new piece starts. */
pairing pairing_after(pairing before, const junction *cell);
