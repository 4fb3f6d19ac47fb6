/* The cases of `verify --limits`. The reference reaches every size, but a square of the largest
 * takes it seconds. So most long rows and columns are met in thin grids, whose goal can usually be
 * reached, since an early dead end would leave the far part untested. */
#include "problems/wallbreak/wallbreak_problem.h"

#include "problems/grid/grid_random.h"

enum {
    LONGEST_STRIDE = 200, /* of a trail, between two bends; several words */
};

static int within(int value, int count) {
    return value < 0 ? 0 : value < count ? value : count - 1;
}

static void set_some(spar_context *context, bit_grid *grid, int most, bool open) {
    for (int left = draw_int(context, 0, most); left > 0; left--) {
        int row = draw_int(context, 0, grid->rows - 1);
        grid_set(grid, row, draw_int(context, 0, grid->columns - 1), open);
    }
}

/* Opens a way from the start to the goal. It wanders freely across the grid, and drifts along it.
 */
static void open_trail(spar_context *context, bit_grid *grid) {
    bool lies = grid->columns >= grid->rows;
    int length = lies ? grid->columns : grid->rows;
    int thickness = lies ? grid->rows : grid->columns;
    int stride = draw_int(context, 2, LONGEST_STRIDE);
    int row = 0;
    int column = 0;
    for (int along = 0, bends = 0; along < length - 1; bends++) {
        int backwards = bends % 4 == 3 ? stride / 2 : 0;
        along = within(along + draw_int(context, stride / 2, stride) - 2 * backwards, length);
        int across = along == length - 1 ? thickness - 1 : draw_int(context, 0, thickness - 1);
        int next_row = lies ? across : along;
        int next_column = lies ? along : across;
        grid_fill(grid, row, column, row, next_column, true);
        grid_fill(grid, row, next_column, next_row, next_column, true);
        row = next_row;
        column = next_column;
    }
}

static const void *thin_walls(spar_context *context, int size) {
    bit_grid *grid = grid_draw_thin_shape(context, size, true);
    grid_scatter_walls(context, grid, draw_int(context, 0, 45));
    if (spar_draw(context, 0, 3) > 0) {
        open_trail(context, grid);
    }
    return with_open_ends(grid);
}

static const void *thin_trail(spar_context *context, int size) {
    bit_grid *grid = grid_draw_thin_shape(context, size, true);
    grid_scatter_walls(context, grid, 100 - 10 * draw_int(context, 0, 3));
    open_trail(context, grid);
    set_some(context, grid, 20, false);
    return with_open_ends(grid);
}

static const void *thin_maze(spar_context *context, int size) {
    bit_grid *grid = grid_draw_thin_shape(context, size, false);
    int pitch = draw_int(context, 2, 3);
    grid_carve_maze(context, grid, pitch);
    int row = grid->rows - 1;
    int column = grid->columns - 1;
    grid_fill(grid, row - row % pitch, column - column % pitch, row, column, true);
    set_some(context, grid, 4, false);
    return with_open_ends(grid);
}

/* Sets the cells from `first` to `last` of a row, or of a column. */
static void set_line(bit_grid *grid, bool is_row, int line, int first, int last, bool open) {
    grid_fill(grid, is_row ? line : first, is_row ? first : line, is_row ? line : last,
              is_row ? last : line, open);
}

/* Parallel walls with one gap each: at alternate ends, which makes a snake, or anywhere. */
static const void *thin_fences(spar_context *context, int size) {
    bit_grid *grid = grid_draw_thin_shape(context, size, true);
    bool are_rows = spar_draw(context, 0, 1);
    int lines = are_rows ? grid->rows : grid->columns;
    int last = (are_rows ? grid->columns : grid->rows) - 1;
    int thickness = draw_int(context, 1, 3);
    int pitch = thickness + (spar_draw(context, 0, 1) ? draw_int(context, 1, 4) : 1);
    bool is_snake = spar_draw(context, 0, 1);
    for (int first = pitch - thickness; first + thickness < lines; first += pitch) {
        int gap = is_snake ? (first / pitch % 2 ? 0 : last) : draw_int(context, 0, last);
        for (int line = first; line < first + thickness; line++) {
            set_line(grid, are_rows, line, 0, last, false);
            set_line(grid, are_rows, line, gap, gap, true);
        }
    }
    set_some(context, grid, 3, false);
    set_some(context, grid, 20, true);
    return with_open_ends(grid);
}

static const void *any_family(spar_context *context, int size) {
    int count = 0;
    while (wallbreak_families[count].name) {
        count++;
    }
    return wallbreak_families[draw_int(context, 0, count - 1)].generate(context, size);
}

static const spar_family thin[] = {
    {"thin-walls", thin_walls},
    {"thin-trail", thin_trail},
    {"thin-maze", thin_maze},
    {"thin-fences", thin_fences},
    {0},
};

/* Only a few of the largest squares fit into a minute, so each seed has its own. */
static const spar_family some[] = {{"any", any_family}, {0}};

const spar_limit_group wallbreak_limit_groups[] = {
    {1, 70, .cases = 3600, .nearly_valid = 20000},
    {1, 300, .cases = 4000, .nearly_valid = 8000, .families = thin},
    {71, 300, .cases = 720},
    {301, WALLBREAK_MAX_SIDE, .cases = 1200, .nearly_valid = 600, .families = thin},
    {301, 1500, .cases = 72, .nearly_valid = 18},
    {1501, 4200, .cases = 4, .families = some},
    {4201, WALLBREAK_MAX_SIDE, .cases = 2, .nearly_valid = 1, .families = some},
    {0},
};
