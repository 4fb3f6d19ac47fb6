#include "base/output/table.h"

#include "base/heap.h"

#include <stdarg.h>
#include <string.h>

struct table_cell {
    char *text;
    style look;
};

void table_add(table *rows, style look, const char *format, ...) {
    char *raw = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&raw, format, arguments);
    va_end(arguments);
    spar_text shown = {0};
    text_add_printable(&shown, heap_checked(length < 0 ? NULL : raw), (size_t)length);
    free(raw);
    rows->cells = heap_grow(rows->cells, rows->count, sizeof *rows->cells);
    rows->cells[rows->count++] = (table_cell){text_release(&shown), look};
}

void table_add_headings(table *rows, const char *const *headings) {
    for (size_t column = 0; rows->alignment[column]; column++) {
        table_add(rows, STYLE_STRONG, "%s", headings[column]);
    }
}

static int characters_in(const char *string) {
    int count = 0;
    for (; *string; string++) {
        count += ((uint8_t)*string & 0xC0) != 0x80;
    }
    return count;
}

static void print_row(const table *rows, size_t first, const int *widths, bool colour) {
    spar_text line = {0};
    int owed = 0; /* spaces are written only when something follows them */
    for (size_t column = 0; rows->alignment[column] && first + column < rows->count; column++) {
        const table_cell *cell = &rows->cells[first + column];
        int padding = widths[column] - characters_in(cell->text);
        bool to_the_right = rows->alignment[column] == 'r';
        owed += to_the_right ? padding : 0;
        if (cell->text[0]) {
            spar_printf(&line, "%*s", owed, "");
            text_add_styled(&line, colour ? cell->look : STYLE_PLAIN, cell->text);
            owed = 0;
        }
        owed += (to_the_right ? 0 : padding) + 2;
    }
    puts(text_string(&line));
    text_free(&line);
}

void table_print(table *rows) {
    size_t columns = strlen(rows->alignment);
    int *widths = heap_zeroed(columns, sizeof *widths);
    for (size_t i = 0; i < rows->count; i++) {
        int width = characters_in(rows->cells[i].text);
        widths[i % columns] = width > widths[i % columns] ? width : widths[i % columns];
    }
    bool colour = wants_colour(stdout);
    for (size_t first = 0; first < rows->count; first += columns) {
        print_row(rows, first, widths, colour);
    }
    for (size_t i = 0; i < rows->count; i++) {
        free(rows->cells[i].text);
    }
    free(rows->cells);
    free(widths);
    *rows = (table){.alignment = rows->alignment};
}
