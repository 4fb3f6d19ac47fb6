#include "check/format/datum.h"

datum datum_make(const rule *item, size_t count, spar_context *context) {
    size_t numbers = count * numbers_in_row(item);
    size_t parts = count * item->body.count;
    char *block = spar_alloc(context, numbers * sizeof(int64_t) + parts * sizeof(datum));
    return (datum){item, count, (int64_t *)block, (datum *)(block + numbers * sizeof(int64_t))};
}

datum *datum_make_root(const input_format *format, spar_context *context) {
    rule *whole = spar_alloc(context, sizeof *whole);
    *whole = (rule){RULE_BRANCH, {1, 1}, "the input", NO_SLOT, .body = format->rules};
    datum *root = spar_alloc(context, sizeof *root);
    *root = datum_make(whole, 1, context);
    return root;
}

void print_decimal(spar_text *text, int64_t value, int places) {
    char digits[sizeof "-9223372036854775808."];
    char *first = digits + sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (; places > 0 && rest % 10 == 0; places--) {
        rest /= 10;
    }
    for (int written = 0; rest > 0 || written <= places; written++, rest /= 10) {
        if (written == places && places > 0) {
            *--first = '.';
        }
        *--first = (char)('0' + rest % 10);
    }
    if (value < 0) {
        *--first = '-';
    }
    spar_write(text, first, (size_t)(digits + sizeof digits - first));
}

static void begin_token(spar_text *text) {
    if (text->length > 0 && text->data[text->length - 1] != '\n') {
        spar_write(text, " ", 1);
    }
}

static void print_string(const datum *string, spar_text *text) {
    if (string->count > 0) {
        begin_token(text);
    }
    char *characters = text_extend(text, string->count);
    for (size_t i = 0; i < string->count; i++) {
        characters[i] = string->rule->text[string->numbers[i]];
    }
}

static void print_rows(const datum *whole, spar_text *text) {
    const rule *item = whole->rule;
    size_t width = numbers_in_row(item);
    for (size_t row = 0; row < whole->count; row++) {
        for (size_t i = 0; i < width; i++) {
            begin_token(text);
            print_decimal(text, whole->numbers[row * width + i], item->places);
        }
        for (size_t i = 0; i < item->body.count; i++) {
            datum_print(&datum_row(whole, row)[i], text);
        }
    }
}

void datum_print(const datum *root, spar_text *text) {
    switch (root->rule->kind) {
    case RULE_LINE_END:
        spar_write(text, "\n", 1);
        break;
    case RULE_LITERAL:
        begin_token(text);
        text_add(text, root->rule->text);
        break;
    case RULE_STRING:
        print_string(root, text);
        break;
    default:
        print_rows(root, text);
    }
}

uint64_t datum_measure(const datum *whole) {
    uint64_t measure =
        whole->count * numbers_in_row(whole->rule) + (whole->rule->kind == RULE_LITERAL);
    for (size_t i = 0; i < datum_part_count(whole); i++) {
        measure += datum_measure(&whole->parts[i]);
    }
    return measure;
}

void totals_add(sum_totals *totals, const datum *made) {
    for (unsigned sums = made->rule->sums; sums; sums &= sums - 1) {
        for (size_t i = 0; i < made->count; i++) {
            totals->of[__builtin_ctz(sums)] +=
                made->rule->kind == RULE_STRING ? 1 : made->numbers[i];
        }
    }
}

const sum_rule *totals_exceeded(const sum_totals *totals, const input_format *format,
                                unsigned among, const bindings *known) {
    for (size_t i = 0; i < format->sum_count; i++) {
        int64_t bound = 0;
        if (among >> i & 1 &&
            (!expression_evaluate(format->sums[i].bound, known, &bound) || totals->of[i] > bound)) {
            return &format->sums[i];
        }
    }
    return NULL;
}
