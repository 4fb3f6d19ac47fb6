#include <arm_neon.h>
#include <stdbool.h>

enum {
    LANES = 4
};

typedef uint32x4_t lanes;

static inline lanes lanes_up(lanes rows) {
    return vextq_u32(vdupq_n_u32(0), rows, LANES - 1);
}

static inline lanes lanes_down(lanes rows) {
    return vextq_u32(rows, vdupq_n_u32(0), 1);
}

static inline bool any_bit(lanes rows) {
    return vmaxvq_u32(rows) != 0;
}

#include "solvers/wallbreak/board.h"

int wallbreak_board_neon(const bit_grid *grid) {
    return search_board(grid);
}
