#include "solvers/waypoints/index.h"

#include <immintrin.h>

static inline __m256i load(const route_set *set) {
    return _mm256_loadu_si256((const __m256i *)set);
}

int waypoints_index_avx2(const waypoints_map *map, route_index *index) {
    const route_table *table = index_table(index, map);
    __m256i routes = load(routes_on_leg(table, map, 0));
    for (int leg = 1; leg < map->count - 2; leg++) {
        routes &= load(routes_on_leg(table, map, leg));
    }
    for (unsigned walls = index_walls(map); walls; walls &= walls - 1) {
        routes &= ~load(routes_through_first(table, walls));
    }
    return __builtin_popcountll((uint64_t)routes[0]) + __builtin_popcountll((uint64_t)routes[1]) +
           __builtin_popcountll((uint64_t)routes[2]);
}
