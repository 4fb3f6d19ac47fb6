/* Grids as text: one row a line. */
#pragma once

#include "problems/grid/grid.h"

typedef struct grid_format {
    char open, closed;
    char also_closed;  /* accepted unless strict; 0 for none */
    bool spaced;       /* the judge puts spaces between cells */
    bool open_corners; /* the first and the last cell must be open */
} grid_format;

/* Reads the rows and their line ends; NULL if they are refused. Memory is taken as rows arrive.
 * Afterwards spar_reject points at the first cell. */
bit_grid *grid_read(spar_reader *reader, const grid_format *format, int rows, int columns,
                    spar_context *context);

/* The same after a line "rows columns", each of which is from `least` to `most`. */
bit_grid *grid_read_with_header(spar_reader *reader, const grid_format *format, int least, int most,
                                spar_context *context);

/* Whether a tolerant grid_read_with_header, from 1 to `most`, should accept the text. It cannot
 * tell where there is Ctrl-Z or anything but ASCII. */
spar_opinion grid_is_valid(const char *bytes, size_t length, const grid_format *format, int most);

void grid_print(const bit_grid *grid, const grid_format *format, spar_text *text);
void grid_print_with_header(const bit_grid *grid, const grid_format *format, spar_text *text);
