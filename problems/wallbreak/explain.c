#include "problems/wallbreak/wallbreak_problem.h"

#include "problems/grid/drawing.h"

/* A state is twice a cell's number, plus one if the wall has been broken. */
enum {
    UNREACHED = -1
};

/* The state before each one on a shortest walk to it. Sets `goal` to the first state on the last
 * cell, or to UNREACHED. */
static const int *search(const bit_grid *grid, int *goal, spar_context *context) {
    int states = 2 * grid->rows * grid->columns;
    int *previous = spar_alloc(context, (size_t)states * sizeof *previous);
    int *queue = spar_alloc(context, (size_t)states * sizeof *queue);
    for (int state = 0; state < states; state++) {
        previous[state] = UNREACHED;
    }
    previous[0] = queue[0] = 0;
    *goal = UNREACHED;
    for (int head = 0, tail = 1; head < tail && *goal == UNREACHED; head++) {
        int state = queue[head];
        *goal = state >= states - 2 ? state : UNREACHED;
        for (int way = 0; way < 4; way++) {
            int row = state / 2 / grid->columns + way_rows(way);
            int column = state / 2 % grid->columns + way_columns(way);
            int broken =
                grid_contains(grid, row, column) ? state % 2 + !grid_is_open(grid, row, column) : 2;
            int next = 2 * (row * grid->columns + column) + broken;
            if (broken < 2 && previous[next] == UNREACHED) {
                previous[next] = state;
                queue[tail++] = next;
            }
        }
    }
    return previous;
}

static void draw_reach(drawing *picture, const int *previous, spar_text *text) {
    for (int state = 0; state < 2 * picture->rows * picture->columns; state++) {
        if (previous[state] != UNREACHED && picture->marks[state / 2] == '.') {
            picture->marks[state / 2] = 'o';
        }
    }
    drawing_print(picture, text);
    spar_printf(text, "no walk arrives: one break reaches only the cells marked o; # is a wall\n");
}

void wallbreak_explain(const void *input, spar_text *text, spar_context *context) {
    drawing picture = drawing_of(context, input, '#');
    int goal = UNREACHED;
    const int *previous = search(input, &goal, context);
    if (goal == UNREACHED) {
        draw_reach(&picture, previous, text);
        return;
    }
    int cells = 1;
    int wall = 0;
    for (int state = goal; state != 0; state = previous[state], cells++) {
        wall = picture.marks[state / 2] == '#' ? state / 2 : wall;
        picture.marks[state / 2] = wall == state / 2 ? 'B' : '*';
    }
    picture.marks[0] = '*';
    drawing_print(&picture, text);
    spar_printf(text, "* is a shortest walk, of %d cell%s; ", cells, cells == 1 ? "" : "s");
    if (wall) {
        spar_printf(text, "it breaks the wall B at row %d, column %d\n", wall / picture.columns + 1,
                    wall % picture.columns + 1);
    } else {
        spar_printf(text, "it breaks no wall\n");
    }
}
