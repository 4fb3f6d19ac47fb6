/* Inputs go by side and then by the number of waypoints. Within that, an index is a number with a
 * digit for each waypoint, which picks one of the cells left, and then a bit for each other cell.
 */
#include "problems/waypoints/waypoints_problem.h"

enum {
    ENUMERATED_SIDE = 3
};

/* One more waypoint has a choice of the cells that are left, and takes one cell's bit away. */
static uint64_t with_one_more(uint64_t inputs, int cells, int count) {
    return inputs * (uint64_t)(cells - count) / 2;
}

static uint64_t with_two(int cells) {
    return with_one_more(with_one_more((uint64_t)1 << cells, cells, 0), cells, 1);
}

uint64_t waypoints_enumeration_length(void) {
    uint64_t length = 0;
    for (int side = 2; side <= ENUMERATED_SIDE; side++) {
        int cells = side * side;
        uint64_t inputs = with_two(cells);
        for (int count = 2; count <= cells; inputs = with_one_more(inputs, cells, count++)) {
            length += inputs;
        }
    }
    return length;
}

static const waypoints_map *decode(int side, int count, uint32_t digits, spar_context *context) {
    waypoints_map *map = map_new(context, side);
    waypoint left[ENUMERATED_SIDE * ENUMERATED_SIDE];
    uint32_t left_count = 0;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            left[left_count++] = (waypoint){(uint8_t)row, (uint8_t)column};
        }
    }
    while (map->count < count && left_count > 0) {
        waypoint *chosen = &left[digits % left_count];
        digits /= left_count;
        map_add_stop(map, chosen->row, chosen->column);
        *chosen = left[--left_count];
    }
    for (uint32_t i = 0; i < left_count; i++) {
        map_set(map, left[i].row, left[i].column, !(digits >> i & 1));
    }
    return map;
}

const void *waypoints_enumerate(uint64_t index, spar_context *context) {
    for (int side = 2;; side++) {
        int cells = side * side;
        uint64_t inputs = with_two(cells);
        for (int count = 2; count <= cells; inputs = with_one_more(inputs, cells, count++)) {
            if (index < inputs) {
                return decode(side, count, (uint32_t)index, context);
            }
            index -= inputs;
        }
    }
}
