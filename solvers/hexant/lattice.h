/* The honeycomb as a brick wall, around the joint where head and tail meet.
 *
 * A vertex is y * LATTICE_WIDTH + x. Edges come in three colours, one of each at every vertex, so
 * turning left or right means taking either colour but the last. */
#pragma once

#include <stdint.h>

enum {
    LATTICE_REACH = 33, /* no head or tail is longer; at most every other step is vertical */
    LATTICE_WIDTH = 2 * LATTICE_REACH + 1,
    LATTICE_MIDDLE_ROW = LATTICE_REACH / 2 + 1,
    LATTICE_VERTICES = LATTICE_WIDTH * (2 * LATTICE_MIDDLE_ROW + 1),
    JOINT = LATTICE_MIDDLE_ROW * LATTICE_WIDTH + LATTICE_REACH,
    /* The head leaves the joint vertically, so the tail's two ways out mirror each other. */
    TAIL_COLOUR = 0,
    HEAD_COLOUR = 2,
};

/* The width is odd, so every step changes a vertex's parity, which says which way its edges go. */
static inline int lattice_step(int vertex, int colour) {
    static const int offsets[2][3] = {{1, -1, LATTICE_WIDTH}, {-1, 1, -LATTICE_WIDTH}};
    return vertex + offsets[vertex & 1][colour];
}

static inline int lattice_turn(int colour, int way) {
    static const uint8_t others[3][2] = {{1, 2}, {2, 0}, {0, 1}};
    return others[colour][way];
}

/* One bit for each patch of 4 x 2 vertices. The 64 bits repeat across the plane, which can only
 * make two sets of vertices seem closer than they are. */
static inline uint64_t lattice_patch(int vertex) {
    unsigned x = (unsigned)vertex % LATTICE_WIDTH;
    unsigned y = (unsigned)vertex / LATTICE_WIDTH;
    return (uint64_t)1 << (y / 2 % 8 * 8 + x / 4 % 8);
}
