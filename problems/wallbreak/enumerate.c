/* An index is a shape and a word. The word's top bit gives the number of cells, and the bits below
 * it are the walls between the two ends; the shape picks a divisor of that number. */
#include "problems/wallbreak/wallbreak_problem.h"

enum {
    MOST_SHAPES = 6 /* the divisors of 12, 18 and 20 */
};

uint64_t wallbreak_enumeration_length(void) {
    return (uint64_t)MOST_SHAPES << (WALLBREAK_ENUMERATED_CELLS - 1);
}

const void *wallbreak_enumerate(uint64_t index, spar_context *context) {
    uint64_t word = index / MOST_SHAPES;
    uint64_t shape = index % MOST_SHAPES;
    int cells = word ? 65 - __builtin_clzll(word) : 1;
    for (int rows = 1; rows <= cells; rows++) {
        if (cells % rows == 0 && shape-- == 0) {
            return with_open_ends(grid_from_pattern(context, rows, cells / rows, ~word << 1));
        }
    }
    return NULL;
}
