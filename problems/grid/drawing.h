/* A grid as a picture, with evidence marked on it. */
#pragma once

#include "problems/grid/grid.h"

typedef struct drawing {
    int rows, columns;
    char *marks; /* one for each cell, row after row */
} drawing;

/* '.' for an open cell, and `closed` for the others. */
drawing drawing_of(spar_context *context, const bit_grid *grid, char closed);

void drawing_print(const drawing *picture, spar_text *text);
