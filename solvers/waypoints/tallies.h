/* The counts of one frontier. A tally has those of all the states whose paths cross the same edges,
 * in an array that is indexed by the number of their pairing. */
#pragma once

#include "solvers/waypoints/catalogue.h"
#include "solvers/waypoints/team.h"

typedef unsigned __int128 uint128;

enum {
    MOST_TERMS = 4,           /* a path arrives from either side, as either of a waypoint's legs */
    SAME_NUMBERS = UINT16_MAX /* in place of a renumbering */
};

/* A tally of the frontier before, and the renumbering that its counts go through. */
typedef struct term {
    uint16_t tally, renumbering;
} term;

typedef struct tally {
    uint16_t edges;    /* a bit for each edge of the frontier that a path crosses */
    uint8_t crossings; /* how many those are */
    uint8_t term_count;
    uint32_t last_number;
    size_t start; /* of its counts in `ways` */
    term terms[MOST_TERMS];
    /* Few pairings have a piece that has only just started. So such a tally keeps its counts under
     * the numbers that they had before, and this renumbering waits for the next cell. Else NULL. */
    const renumbering *deferred;
} tally;

/* The highest number of a pairing that may have a count. */
static inline uint32_t last_pairing(const tally *counts) {
    return counts->deferred ? counts->deferred->last_after : counts->last_number;
}

typedef struct tally_list {
    tally *items;
    size_t count;
    uint128 *ways; /* modulo 2^128, which is exact for a final count that fits */
    size_t ways_used, ways_capacity;
} tally_list;

/* Gives each tally room for its counts. */
void tallies_place(tally_list *list, const workspace *space);

/* Makes each tally of `next` the sum of its terms, less the zeros at its end. `threads` may be
 * NULL. */
void tallies_add_up(tally_list *next, const tally_list *now, const renumbering *renumberings,
                    team *threads);
