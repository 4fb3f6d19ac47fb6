/* Guesses at a smaller input in the same format. Many are invalid; a validator sorts them out. */
#pragma once

#include "faults/shrink/token_sheet.h"

typedef struct edit_list {
    sheet_edit *items;
    size_t count;
} edit_list;

/* One kind of move. It works at a `scale`, such as how many lines to cut, from a token or a line.
 */
typedef struct token_pass {
    bool by_line;
    bool has_scale; /* else the scale is always 1 */
    void (*propose)(const token_sheet *sheet, size_t place, size_t scale, edit_list *edits);
} token_pass;

/* Ended by {0}. */
extern const token_pass token_passes[];
