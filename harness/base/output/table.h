/* Aligned columns on standard output. */
#pragma once

#include "base/output/style.h"

typedef struct table_cell table_cell;

/* Start from {.alignment = "llr"}: one letter a column, for left or right. */
typedef struct table {
    const char *alignment;
    table_cell *cells;
    size_t count;
} table;

/* Cells fill the rows from left to right. */
void table_add(table *rows, style look, const char *format, ...) SPAR_PRINTF(3, 4);

/* One heading for each column. */
void table_add_headings(table *rows, const char *const *headings);

/* Prints the table and frees it. */
void table_print(table *rows);
