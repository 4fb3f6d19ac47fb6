#include "faults/shrink/token_sheet.h"

#include "base/heap.h"

enum {
    MOST_DIGITS = 18
};

/* Only as a program prints one: 007 is a row of a grid. */
static bool read_integer(token *word) {
    size_t sign = word->bytes[0] == '-';
    size_t digits = word->length - sign;
    if (digits == 0 || digits > MOST_DIGITS || (word->bytes[sign] == '0' && word->length > 1)) {
        return false;
    }
    for (size_t at = sign; at < word->length; at++) {
        int digit = word->bytes[at] - '0';
        if (digit < 0 || digit > 9) {
            return false;
        }
        word->value = word->value * 10 + (sign ? -digit : digit);
    }
    return true;
}

token_sheet sheet_read(const char *bytes, size_t length) {
    token_sheet sheet = {0};
    for (size_t at = 0; at < length; at++) {
        sheet_line line = {sheet.token_count};
        for (; at < length && bytes[at] != '\n'; at++) {
            token word = {bytes + at, .line = sheet.line_count, .column = line.count};
            while (at + word.length < length && !is_space(bytes[at + word.length])) {
                word.length++;
            }
            if (word.length > 0) {
                word.is_integer = read_integer(&word);
                sheet.tokens = heap_grow(sheet.tokens, sheet.token_count, sizeof word);
                sheet.tokens[sheet.token_count++] = word;
                line.count++;
                at += word.length - 1;
            }
        }
        sheet.lines = heap_grow(sheet.lines, sheet.line_count, sizeof line);
        sheet.lines[sheet.line_count++] = line;
    }
    return sheet;
}

static bool within(range span, size_t index) {
    return index >= span.first && index - span.first < span.count;
}

static bool survives(const sheet_edit *edit, const token *word) {
    return !within(edit->cut_lines, word->line) &&
           !(within(edit->narrowed, word->line) && within(edit->cut_columns, word->column));
}

static bool is_ruled(const value_rule *rule, const token *word, size_t index) {
    return word->is_integer && within(rule->tokens, index) &&
           (rule->columns == 0 || word->column < rule->columns);
}

/* The new number for each value from 0 to `from`; NULL unless values are to be ranked. */
static int64_t *rank_values(const token_sheet *sheet, const sheet_edit *edit) {
    const value_rule *rule = &edit->values;
    if (rule->kind != VALUES_RANKED) {
        return NULL;
    }
    int64_t *ranks = heap_zeroed((size_t)rule->from + 1, sizeof *ranks);
    int64_t next = 1;
    for (size_t i = 0; i < sheet->token_count; i++) {
        const token *word = &sheet->tokens[i];
        if (is_ruled(rule, word, i) && word->value >= 0 && word->value <= rule->from) {
            ranks[word->value] |= survives(edit, word);
            next = word->value == 0 ? 0 : next;
        }
    }
    for (int64_t value = 0; value <= rule->from; value++) {
        ranks[value] = ranks[value] ? next++ : 0;
    }
    return ranks;
}

static int64_t ruled_value(const value_rule *rule, const int64_t *ranks, int64_t value) {
    bool is_above = value > rule->to && value <= rule->from;
    switch (rule->kind) {
    case VALUES_SET:
        return rule->to;
    case VALUES_REPLACED:
        return value == rule->from ? rule->to : value;
    case VALUES_CAPPED:
        return is_above ? rule->to : value;
    case VALUES_SHIFTED:
        return !is_above ? value : value - rule->by > rule->to ? value - rule->by : rule->to;
    default:
        return ranks && value >= 0 && value <= rule->from ? ranks[value] : value;
    }
}

static void write_token(const token_sheet *sheet, const sheet_edit *edit, const int64_t *ranks,
                        size_t index, spar_text *text) {
    const token *word = &sheet->tokens[index];
    range cut = edit->cut_characters;
    for (size_t i = 0; i < edit->counter_count; i++) {
        if (edit->counters[i] == index) {
            spar_write_int(text, word->value - edit->decrease, '\0');
            return;
        }
    }
    if (cut.count > 0 && cut.first + cut.count <= word->length &&
        within(edit->narrowed, word->line) && word->column + 1 == sheet->lines[word->line].count) {
        spar_write(text, word->bytes, cut.first);
        spar_write(text, word->bytes + cut.first + cut.count, word->length - cut.first - cut.count);
    } else if (is_ruled(&edit->values, word, index)) {
        spar_write_int(text, ruled_value(&edit->values, ranks, word->value), '\0');
    } else {
        spar_write(text, word->bytes, word->length);
    }
}

void sheet_write(const token_sheet *sheet, const sheet_edit *edit, spar_text *text) {
    int64_t *ranks = rank_values(sheet, edit);
    for (size_t line = 0; line < sheet->line_count; line++) {
        size_t start = text->length;
        for (size_t i = 0; i < sheet->lines[line].count; i++) {
            size_t index = sheet->lines[line].first + i;
            if (survives(edit, &sheet->tokens[index])) {
                text_add(text, text->length > start ? " " : "");
                write_token(sheet, edit, ranks, index, text);
            }
        }
        text_add(text, within(edit->cut_lines, line) ? "" : "\n");
    }
    free(ranks);
}

void sheet_free(token_sheet *sheet) {
    free(sheet->tokens);
    free(sheet->lines);
    *sheet = (token_sheet){0};
}
