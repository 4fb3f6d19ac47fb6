/* Users' text as Markdown on standard output, where it stays text. */
#pragma once

#include "base/heap.h"

/* Within a line. */
void markdown_print_plain(const char *value);

/* As a block of code, which is cut short if it is long, and an empty line. */
void markdown_print_block(const char *value);

/* As a cell of a table, with the bar that ends it. */
void markdown_print_cell(const char *value);

/* The first so many as the items of a list, and an empty line. */
void markdown_print_list(const string_list *items, size_t most);

/* A hash becomes a link if there is an `address` to put before it, which has to be fit for one. */
void markdown_print_commit(const char *address, const char *commit);

/* The day of an ISO 8601 date. */
void markdown_print_day(const char *date);
