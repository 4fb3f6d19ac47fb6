#include "solvers/waypoints/index.h"

#include <arm_neon.h>

static inline uint8x16_t half(const route_set *set, size_t which) {
    return vreinterpretq_u8_u64(vld1q_u64(set->words + 2 * which));
}

int waypoints_index_neon(const waypoints_map *map, route_index *index) {
    const route_table *table = index_table(index, map);
    uint8x16_t low = half(routes_on_leg(table, map, 0), 0);
    uint8x16_t high = half(routes_on_leg(table, map, 0), 1);
    for (int leg = 1; leg < map->count - 2; leg++) {
        low &= half(routes_on_leg(table, map, leg), 0);
        high &= half(routes_on_leg(table, map, leg), 1);
    }
    for (unsigned walls = index_walls(map); walls; walls &= walls - 1) {
        low &= ~half(routes_through_first(table, walls), 0);
        high &= ~half(routes_through_first(table, walls), 1);
    }
    return vaddlvq_u8(vcntq_u8(low) + vcntq_u8(high));
}
