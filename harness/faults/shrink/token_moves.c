#include "faults/shrink/token_moves.h"

#include "base/heap.h"

enum {
    LONGEST_HEADER = 5,     /* tokens in a line that may hold counts */
    MOST_HEADERS = 3,       /* searched above a cut, besides the first two lines */
    LONGEST_LOOK_BACK = 64, /* lines, for a nearer header */
    LARGEST_RANKED = 1 << 22,
    SMALL_SHEET = 400, /* tokens, below which every piece of every scale is worth a try */
};

static void add(edit_list *edits, sheet_edit edit) {
    edits->items = heap_grow(edits->items, edits->count, sizeof edit);
    edits->items[edits->count++] = edit;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t last_length(const token_sheet *sheet, size_t line) {
    sheet_line row = sheet->lines[line];
    return row.count ? sheet->tokens[row.first + row.count - 1].length : 0;
}

static bool alike(const token_sheet *sheet, size_t a, size_t b, bool by_length) {
    return sheet->lines[a].count == sheet->lines[b].count &&
           (!by_length || last_length(sheet, a) == last_length(sheet, b));
}

/* The lines from `line` on that have its shape. */
static range run_from(const token_sheet *sheet, size_t line, bool by_length) {
    range run = {line, 1};
    while (line + run.count < sheet->line_count &&
           alike(sheet, line, line + run.count, by_length)) {
        run.count++;
    }
    return run;
}

static range tokens_after(const token_sheet *sheet, size_t line) {
    size_t first = sheet->lines[line].first + sheet->lines[line].count;
    return (range){first, sheet->token_count - first};
}

/* Adds the tokens before `end` that may be counts from `low` to `high`, nearest line first. */
static size_t find_counters(const token_sheet *sheet, size_t end, int64_t low, int64_t high,
                            size_t *found, size_t most) {
    size_t count = 0;
    size_t own = end < sheet->token_count ? sheet->tokens[end].line : sheet->line_count - 1;
    for (size_t line = own + 1, headers = 0; line-- > 0;) {
        if (line > 1 && (headers > MOST_HEADERS || own - line > LONGEST_LOOK_BACK)) {
            line = 2;
            continue;
        }
        sheet_line row = sheet->lines[line];
        if (line > 1 && line + 1 < own && alike(sheet, line, line + 1, false)) {
            continue;
        }
        size_t width = row.count > LONGEST_HEADER ? line == own : row.count;
        headers += width > 0;
        for (size_t i = row.first; i < smaller(row.first + width, end) && count < most; i++) {
            const token *word = &sheet->tokens[i];
            if (word->is_integer && word->value >= low && word->value <= high) {
                found[count++] = i;
            }
        }
    }
    return count;
}

/* The cut with one count lowered: as it is, and with the numbers that may refer to what was counted
 * (vertices, positions, a permutation) brought back within it. */
static void add_counted(const token_sheet *sheet, sheet_edit cut, size_t counter, size_t position,
                        edit_list *edits) {
    const token *count = &sheet->tokens[counter];
    cut.counters[0] = counter;
    cut.counter_count = 1;
    add(edits, cut);
    range body = tokens_after(sheet, count->line);
    if (count->value <= LARGEST_RANKED) {
        cut.values = (value_rule){VALUES_RANKED, body, cut.cut_lines.count ? 2 : 0, count->value};
        add(edits, cut);
    }
    if (cut.narrowed.count > 0) {
        body = tokens_after(sheet, cut.narrowed.first + cut.narrowed.count - 1);
        cut.values = (value_rule){
            VALUES_SHIFTED, body, 0, count->value, position ? (int64_t)position : 1, cut.decrease};
        add(edits, cut);
    }
}

/* The cut takes `cut.decrease` of `total` things, which start at token `end`. */
static void add_with_counts(const token_sheet *sheet, sheet_edit cut, size_t end, size_t total,
                            size_t position, edit_list *edits) {
    size_t found[MOST_COUNTERS];
    size_t count =
        find_counters(sheet, end, (int64_t)total - 1, (int64_t)total + 1, found, MOST_COUNTERS);
    for (size_t i = 0; i < count; i++) {
        add_counted(sheet, cut, found[i], position, edits);
    }
    if (total % 2 == 0 && cut.decrease % 2 == 0 &&
        find_counters(sheet, end, (int64_t)total / 2, (int64_t)total / 2, found, 1)) {
        sheet_edit pairs = cut;
        pairs.decrease /= 2;
        add_counted(sheet, pairs, found[0], position, edits);
    }
    if (count == 0 || position + (size_t)cut.decrease == total) {
        add(edits, cut);
    }
    /* A square table loses as many rows: the same ones, the first or the last. */
    const size_t rows[] = {position, 0, total - (size_t)cut.decrease};
    for (size_t i = 0; count > 0 && cut.narrowed.count >= total && i < COUNT_OF(rows); i++) {
        cut.cut_lines = (range){cut.narrowed.first + rows[i], (size_t)cut.decrease};
        cut.counter_count =
            find_counters(sheet, end, (int64_t)total, (int64_t)total, cut.counters, 1);
        add(edits, cut);
    }
}

/* Where each of the test cases starts, if the first line counts them and each is as long as a
 * number in its own first line, plus `extra`; a `column` past the header means `extra` alone. */
static bool cut_test_cases(const token_sheet *sheet, size_t column, int64_t extra, range cases,
                           range *cut) {
    size_t line = 1;
    *cut = (range){0};
    for (size_t i = 0; i < (size_t)sheet->tokens[0].value; i++) {
        if (line >= sheet->line_count) {
            return false;
        }
        int64_t length = extra;
        if (column < LONGEST_HEADER) {
            sheet_line header = sheet->lines[line];
            length += column < header.count ? sheet->tokens[header.first + column].value : -extra;
        }
        if (length < 1 || length > (int64_t)sheet->line_count) {
            return false;
        }
        cut->first = i == cases.first ? line : cut->first;
        line += (size_t)length;
        cut->count = i == cases.first + cases.count - 1 ? line - cut->first : cut->count;
    }
    return line == sheet->line_count && cut->count > 0;
}

static void propose_test_cases(const token_sheet *sheet, size_t place, size_t scale,
                               edit_list *edits) {
    if (sheet->lines[0].count != 1 || !sheet->tokens[0].is_integer || place % scale != 0 ||
        sheet->tokens[0].value < 2 || place >= (size_t)sheet->tokens[0].value) {
        return;
    }
    size_t total = (size_t)sheet->tokens[0].value;
    range cases = {place, smaller(scale, total - place)};
    sheet_edit cut = {.counter_count = 1, .decrease = (int64_t)cases.count};
    if (cut_test_cases(sheet, LONGEST_HEADER, (int64_t)((sheet->line_count - 1) / total), cases,
                       &cut.cut_lines)) {
        add(edits, cut);
    }
    for (size_t column = 0; column < LONGEST_HEADER; column++) {
        for (int64_t extra = 0; extra <= 3; extra++) {
            if (cut_test_cases(sheet, column, extra, cases, &cut.cut_lines)) {
                add(edits, cut);
            }
        }
    }
}

/* Pieces are counted back from the end, which leaves the headers out of the large ones. */
static void propose_lines(const token_sheet *sheet, size_t place, size_t scale, edit_list *edits) {
    bool is_small = sheet->token_count < SMALL_SHEET && scale <= 2;
    if (place + scale > sheet->line_count ||
        (!is_small && (sheet->line_count - place) % scale != 0)) {
        return;
    }
    sheet_edit cut = {.cut_lines = {place, scale}, .decrease = (int64_t)scale};
    size_t found[2 * MOST_COUNTERS];
    size_t count = find_counters(sheet, sheet->lines[place].first, cut.decrease,
                                 (int64_t)sheet->line_count, found, COUNT_OF(found));
    for (size_t i = 0; i < count; i++) {
        add_counted(sheet, cut, found[i], 0, edits);
        if (scale == 2) {
            add(edits, (sheet_edit){cut.cut_lines, .counters = {found[i]}, 1, .decrease = 1});
        }
    }
    add(edits, cut);
    /* A tree or a sparse graph whose header counts both vertices and edges. */
    sheet_line header = sheet->lines[0];
    if (place > 0 && header.count >= 2 && sheet->tokens[1].is_integer &&
        sheet->tokens[0].is_integer && sheet->tokens[0].value > cut.decrease &&
        sheet->tokens[0].value <= LARGEST_RANKED) {
        cut.counters[1] = 1;
        cut.counter_count = 2;
        cut.values = (value_rule){VALUES_RANKED, tokens_after(sheet, 0), 2, sheet->tokens[0].value};
        add(edits, cut);
    }
}

/* Tokens from one line, and from all the lines like it that follow. */
static void propose_columns(const token_sheet *sheet, size_t place, size_t scale,
                            edit_list *edits) {
    const token *word = &sheet->tokens[place];
    sheet_line row = sheet->lines[word->line];
    if (word->column + scale > row.count || (row.count - word->column) % scale != 0 ||
        row.count == scale) {
        return;
    }
    bool continues = word->line > 1 && alike(sheet, word->line, word->line - 1, false);
    if (continues && sheet->token_count >= SMALL_SHEET && row.count <= LONGEST_HEADER) {
        return;
    }
    sheet_edit cut = {.narrowed = run_from(sheet, word->line, false),
                      .cut_columns = {word->column, scale},
                      .decrease = (int64_t)scale};
    size_t end = row.first + (word->column > 0);
    size_t lines = cut.narrowed.count;
    if (!continues && lines > 1) {
        add_with_counts(sheet, cut, end, row.count, word->column, edits);
    }
    for (cut.narrowed.count = 1; cut.narrowed.count <= smaller(lines, continues ? 1 : 2);
         cut.narrowed.count++) {
        add_with_counts(sheet, cut, end, row.count, word->column, edits);
    }
}

/* A vertex of a tree, with its token in the line of values above the edges, and one of its edges.
 * The vertices after it close up; references to it pass to the one before. */
static void propose_vertex(const token_sheet *sheet, size_t place, size_t scale, edit_list *edits) {
    (void)scale;
    const token *end = &sheet->tokens[place];
    if (!end->is_integer || end->column > 1 || end->value < 1 ||
        sheet->token_count >= SMALL_SHEET) {
        return;
    }
    for (size_t line = 1; line < end->line; line++) {
        sheet_line row = sheet->lines[line];
        int64_t vertices = (int64_t)row.count;
        sheet_edit cut = {.cut_lines = {end->line, 1},
                          .narrowed = {line, 1},
                          .cut_columns = {(size_t)end->value - 1, 1},
                          .decrease = 1,
                          .values = {VALUES_SHIFTED, tokens_after(sheet, line), 0, vertices,
                                     end->value > 1 ? end->value - 1 : 1, 1}};
        cut.counter_count = find_counters(sheet, row.first, vertices, vertices, cut.counters, 1);
        if (cut.counter_count > 0 && end->value <= vertices) {
            add(edits, cut);
        }
    }
}

/* Characters from a string that ends a line, or from every row of a grid. */
static void propose_characters(const token_sheet *sheet, size_t line, size_t scale,
                               edit_list *edits) {
    enum {
        MOST_PIECES = 64
    };
    size_t length = last_length(sheet, line);
    size_t last = sheet->lines[line].first + sheet->lines[line].count - 1;
    if (length <= scale || length / scale > MOST_PIECES) {
        return;
    }
    bool continues = line > 1 && alike(sheet, line, line - 1, true);
    range run = run_from(sheet, line, true);
    size_t counter = 0;
    bool is_counted = find_counters(sheet, last, (int64_t)length, (int64_t)length, &counter, 1);
    for (size_t end = length; end >= scale && (is_counted || !sheet->tokens[last].is_integer);
         end -= scale) {
        sheet_edit cut = {
            .narrowed = run, .cut_characters = {end - scale, scale}, .decrease = (int64_t)scale};
        if (!continues && run.count > 1) {
            add_with_counts(sheet, cut, last, length, end - scale, edits);
        }
        cut.narrowed.count = 1;
        if (!continues || !is_counted) {
            add_with_counts(sheet, cut, last, length, end - scale, edits);
        }
    }
}

static void propose_plain_values(const token_sheet *sheet, size_t place, size_t scale,
                                 edit_list *edits) {
    if (scale > 1 && place + scale <= sheet->token_count &&
        (sheet->token_count - place) % scale == 0) {
        add(edits, (sheet_edit){.values = {VALUES_SET, {place, scale}, .to = 0}});
        add(edits, (sheet_edit){.values = {VALUES_SET, {place, scale}, .to = 1}});
    }
}

/* Towards zero in ever smaller steps: alone, with its equals, and with what it may be a bound on.
 */
static void propose_number(const token_sheet *sheet, size_t place, size_t scale, edit_list *edits) {
    (void)scale;
    const token *word = &sheet->tokens[place];
    range rest = {place, sheet->token_count - place};
    int64_t value = word->value;
    if (!word->is_integer || value == 0) {
        return;
    }
    if (word->line == 0 && value > 0 && value <= LARGEST_RANKED) {
        add(edits, (sheet_edit){.values = {VALUES_RANKED, tokens_after(sheet, 0), 2, value}});
        add(edits, (sheet_edit){.values = {VALUES_RANKED, {0, sheet->token_count}, 0, value}});
    }
    int64_t targets[80] = {0, 1, 2, -value};
    size_t count = 4;
    for (int64_t step = value / 2; step != 0; step /= 2) {
        targets[count++] = value - step;
    }
    for (size_t i = 0; i < count; i++) {
        add(edits, (sheet_edit){.values = {VALUES_SET, {place, 1}, .to = targets[i]}});
    }
    for (size_t i = 0; i < count; i++) {
        add(edits, (sheet_edit){.values = {VALUES_REPLACED, rest, 0, value, targets[i]}});
        if (word->line == 0) {
            add(edits, (sheet_edit){.values = {VALUES_CAPPED, rest, 0, value, targets[i]}});
        }
    }
}

const token_pass token_passes[] = {
    {true, true, propose_test_cases}, {true, true, propose_lines},
    {false, true, propose_columns},   {false, false, propose_vertex},
    {true, true, propose_characters}, {false, true, propose_plain_values},
    {false, false, propose_number},   {0},
};
