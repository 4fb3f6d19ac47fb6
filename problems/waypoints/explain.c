#include "problems/waypoints/waypoints_problem.h"

/* Past the contest's size, finding even one route may take too long. */
enum {
    MOST_STEPS_TRIED = 1000000
};

typedef struct route_search {
    const waypoints_map *map;
    int order[WAYPOINTS_MAX_SIDE][WAYPOINTS_MAX_SIDE]; /* on the route, from 1; else 0 */
    int steps_left;
} route_search;

static bool extend(route_search *search, int row, int column, int length, int passed) {
    const waypoints_map *map = search->map;
    if (row < 0 || row >= map->side || column < 0 || column >= map->side ||
        !map_is_open(map, row, column) || search->order[row][column] || --search->steps_left < 0) {
        return false;
    }
    int stop = map_stop_at(map, row, column);
    if (stop >= 0 && stop != passed++) {
        return false;
    }
    search->order[row][column] = length;
    bool found = passed == map->count;
    for (int way = 0; way < 4 && !found; way++) {
        found = extend(search, row + way_rows(way), column + way_columns(way), length + 1, passed);
    }
    search->order[row][column] = found ? length : 0;
    return found;
}

/* Waypoints and walls, and on the route an arrow to the next cell. */
static void draw_cell(const route_search *search, int row, int column, spar_text *text) {
    const waypoints_map *map = search->map;
    int order = search->order[row][column];
    char mark = map_is_open(map, row, column) ? '.' : '#';
    for (int way = 0; way < 4 && order > 0; way++) {
        int next_row = row + way_rows(way);
        int next_column = column + way_columns(way);
        if (next_row >= 0 && next_row < map->side && next_column >= 0 && next_column < map->side &&
            search->order[next_row][next_column] == order + 1) {
            mark = "v>^<"[way];
        }
    }
    int stop = map_stop_at(map, row, column);
    if (stop < 0) {
        spar_printf(text, "   %c", mark);
    } else if (mark == '.') {
        spar_printf(text, "%4d", stop + 1);
    } else {
        spar_printf(text, "%3d%c", stop + 1, mark);
    }
}

void waypoints_explain(const void *input, spar_text *text, spar_context *context) {
    (void)context;
    route_search search = {input, .steps_left = MOST_STEPS_TRIED};
    const waypoints_map *map = input;
    bool found = extend(&search, map->stops[0].row, map->stops[0].column, 1, 0);
    for (int row = 0; row < map->side; row++) {
        for (int column = 0; column < map->side; column++) {
            draw_cell(&search, row, column, text);
        }
        spar_printf(text, "\n");
    }
    const char *outcome = search.steps_left < 0 ? "" : "; no route passes them in order";
    spar_printf(text, "numbers are waypoints and # is a wall%s\n",
                found ? "; the arrows follow one route" : outcome);
}
