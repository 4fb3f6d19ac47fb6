#include "problems/deadend/deadend_problem.h"

#include "problems/grid/drawing.h"

/* Marks with + the roads that a depth-first search shows to lie on no cycle: every way out of such
 * a cell is a bridge. Returns the least depth that the subtree at `cell` links back to. */
static int mark_corridors(drawing *picture, const bit_grid *roads, int *depths, int cell,
                          int from) {
    int least = depths[cell] = from < 0 ? 1 : depths[from] + 1;
    bool on_cycle = false;
    for (int way = 0; way < 4; way++) {
        int row = cell / roads->columns + way_rows(way);
        int column = cell % roads->columns + way_columns(way);
        int next = row * roads->columns + column;
        if (grid_contains(roads, row, column) && grid_is_open(roads, row, column) && next != from) {
            int link =
                depths[next] ? depths[next] : mark_corridors(picture, roads, depths, next, cell);
            on_cycle |= link <= depths[cell];
            least = link < least ? link : least;
        }
    }
    picture->marks[cell] = on_cycle ? '.' : '+';
    return least;
}

static bool has_corridors(drawing *picture, const bit_grid *roads, spar_context *context) {
    int cells = roads->rows * roads->columns;
    int *depths = spar_alloc(context, (size_t)cells * sizeof *depths);
    for (int cell = 0; cell < cells; cell++) {
        depths[cell] = 0;
    }
    bool found = false;
    for (int cell = 0; cell < cells; cell++) {
        if (picture->marks[cell] == '.' && !depths[cell]) {
            mark_corridors(picture, roads, depths, cell, -1);
        }
        found |= picture->marks[cell] == '+';
    }
    return found;
}

void deadend_explain(const void *input, spar_text *text, spar_context *context) {
    const bit_grid *roads = ((const town *)input)->roads;
    drawing picture = drawing_of(context, roads, 'X');
    const char *legend = NULL;
    for (int cell = 0; cell < roads->rows * roads->columns; cell++) {
        if (picture.marks[cell] == '.' &&
            grid_open_neighbours(roads, cell / roads->columns, cell % roads->columns) < 2) {
            picture.marks[cell] = 'D';
            legend = "D is a dead end: a road with fewer than two roads beside it";
        }
    }
    if (!legend) {
        legend = has_corridors(&picture, roads, context)
                     ? "no dead end: + lies on no cycle, but a driver can turn round beyond it"
                     : "no dead end: every road has two or more roads beside it";
    }
    drawing_print(&picture, text);
    spar_printf(text, "%s\n", legend);
}
