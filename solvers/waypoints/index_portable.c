#include "solvers/popcount.h"
#include "solvers/waypoints/index.h"

enum {
    USED_WORDS = 3
};

int waypoints_index_portable(const waypoints_map *map, route_index *index) {
    const route_table *table = index_table(index, map);
    route_set routes = *routes_on_leg(table, map, 0);
    /* Every route ends on the last waypoint, so the last leg rules out none. */
    for (int leg = 1; leg < map->count - 2; leg++) {
        for (int i = 0; i < USED_WORDS; i++) {
            routes.words[i] &= routes_on_leg(table, map, leg)->words[i];
        }
    }
    for (unsigned walls = index_walls(map); walls; walls &= walls - 1) {
        for (int i = 0; i < USED_WORDS; i++) {
            routes.words[i] &= ~routes_through_first(table, walls)->words[i];
        }
    }
    return (int)(popcount_portable(routes.words[0]) + popcount_portable(routes.words[1]) +
                 popcount_portable(routes.words[2]));
}
