#include "problems/grid/drawing.h"

drawing drawing_of(spar_context *context, const bit_grid *grid, char closed) {
    drawing picture = {grid->rows, grid->columns, spar_alloc(context, grid_cells(grid))};
    for (int cell = 0; cell < grid->rows * grid->columns; cell++) {
        picture.marks[cell] = closed;
        if (grid_is_open(grid, cell / grid->columns, cell % grid->columns)) {
            picture.marks[cell] = '.';
        }
    }
    return picture;
}

void drawing_print(const drawing *picture, spar_text *text) {
    for (int cell = 0; cell < picture->rows * picture->columns; cell++) {
        bool ends_row = (cell + 1) % picture->columns == 0;
        spar_printf(text, "%c%c", picture->marks[cell], ends_row ? '\n' : ' ');
    }
}
