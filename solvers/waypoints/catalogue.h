/* Numbers the pairings of one length as they turn up, so that a count can be found by an index
 * where the obvious code would search a hash table. A number, once given, never changes. */
#pragma once

#include "solvers/waypoints/pairing.h"
#include "solvers/workspace.h"

/* The dead pairing has a number too, so that moving counts needs no branch. What is added there is
 * never used. */
enum {
    DEAD_NUMBER,
    FIRST_NUMBER,
};

/* Start from all zeros. */
typedef struct catalogue {
    pairing *pairings; /* by number */
    uint32_t *slots;   /* open addressing over numbers, twice `capacity` of them */
    uint32_t last_number, capacity;
} catalogue;

uint32_t catalogue_number(catalogue *known, pairing wanted, const workspace *space);

/* The numbers that pairings have after one junction. Start from all zeros. */
typedef struct renumbering {
    uint32_t *numbers; /* by the number before */
    uint32_t capacity;
    uint32_t last_before, last_after; /* the highest numbers in it */
} renumbering;

/* Makes `table` cover every number up to `last`. */
void renumbering_extend(renumbering *table, uint32_t last, const junction *cell,
                        const catalogue *before, catalogue *after, const workspace *space);
