#include "check/format/parse.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

rule *rule_make(scanner *source, rule_kind kind, const char *name) {
    rule *made = scan_allocate(source, sizeof *made);
    *made = (rule){kind, scan_place(source), name, NO_SLOT};
    return made;
}

/* What bounds a count from below must stay small with it. */
const expression *as_count(scanner *source, const expression *formula) {
    input_format *format = source->format;
    format->counts |= formula->names;
    for (int slot = format->name_count - 1; slot >= 0; slot--) {
        format->counts |= format->counts & name_bit(slot) ? format->named[slot]->low->names : 0;
    }
    return formula;
}

/* "a-z_" as its characters, each once. A dash at either end stands for itself. */
static const char *parse_alphabet(scanner *source) {
    text_place place = scan_place(source);
    const char *text = scan_quoted(source);
    if (!text) {
        scan_expected(source, "characters in quotes, such as \"a-z\"");
        return "";
    }
    char *alphabet = scan_allocate(source, CHAR_MAX + 1);
    size_t count = 0;
    while (*text) {
        bool is_range = text[1] == '-' && text[2];
        char last = text[is_range ? 2 : 0];
        if (last < *text) {
            scan_fail(source, place, "the range %.3s runs backwards", text);
        }
        for (char each = *text; each <= last; each++) {
            if (!strchr(alphabet, each)) {
                alphabet[count++] = each;
            }
        }
        text += is_range ? 3 : 1;
    }
    return alphabet;
}

static void parse_string(scanner *source, rule *item) {
    item->kind = RULE_STRING;
    item->low = item->high = as_count(source, scan_expression(source));
    if (scan_take(source, "..")) {
        item->high = scan_expression(source);
    }
    scan_require(source, ",");
    scan_spaces(source);
    item->text = parse_alphabet(source);
    scan_require(source, ")");
}

static void parse_permutation(scanner *source, rule *item) {
    item->low = make_number(source, 1);
    item->count = item->high = as_count(source, scan_expression(source));
    item->distinct = item->is_permutation = true;
    scan_require(source, ")");
}

static const expression *scaled(scanner *source, const rule *item, const expression *bound) {
    if (bound->places > item->places) {
        scan_fail(source, item->place, "a bound of %s has more places than it has", item->name);
    }
    return make_operation(source, OPERATION_MULTIPLY, bound,
                          make_number(source, power_of_ten(item->places - bound->places)));
}

static void parse_real_bounds(scanner *source, rule *item) {
    const expression *low = scan_decimal(source);
    scan_require(source, "..");
    const expression *high = scan_decimal(source);
    scan_require(source, ",");
    scan_spaces(source);
    text_place place = scan_place(source);
    const expression *places = scan_expression(source);
    if (places->kind != OPERATION_NUMBER || places->number > MOST_PLACES) {
        scan_fail(source, place, "expected a number of places from 0 to %d", MOST_PLACES);
    }
    scan_require(source, ")");
    item->is_decimal = true;
    item->places = (int)clamp(places->number, 0, MOST_PLACES);
    item->low = scaled(source, item, low);
    item->high = scaled(source, item, high);
}

static void parse_order(scanner *source, rule *item) {
    for (;;) {
        scanner ahead = *source;
        scan_spaces(&ahead);
        if (scan_keyword(&ahead, "distinct")) {
            item->distinct = true;
        } else if (scan_keyword(&ahead, "sorted")) {
            item->sorted = true;
        } else {
            return;
        }
        *source = ahead;
    }
}

static void parse_values(scanner *source, rule *item) {
    bool is_array = item->count != NULL;
    bool is_string = scan_take(source, "string(");
    if (is_string || scan_take(source, "perm(")) {
        (is_string ? parse_string : parse_permutation)(source, item);
        if (is_array) {
            scan_fail(source, item->place,
                      "an array holds numbers; use repeat for several of these");
        }
        return;
    }
    if (scan_take(source, "real(")) {
        parse_real_bounds(source, item);
    } else {
        item->low = scan_expression(source);
        scan_require(source, "..");
        item->high = scan_expression(source);
    }
    if (is_array) {
        parse_order(source, item);
    }
}

static void declare(scanner *source, rule *item) {
    input_format *format = source->format;
    if (scan_find(source, item->name) != NO_SLOT) {
        scan_fail(source, item->place, "'%s' is already named", item->name);
    } else if (format->name_count == MOST_NAMES) {
        scan_fail(source, item->place, "a format may have at most %d names", MOST_NAMES);
    } else {
        item->slot = format->name_count++;
        format->named[item->slot] = item;
        source->visible |= name_bit(item->slot);
    }
}

static const char *parse_literal(scanner *source) {
    scanner ahead = *source;
    scan_take(&ahead, "-");
    if (!isdigit((unsigned char)scan_peek(&ahead))) {
        return scan_quoted(source);
    }
    while (isdigit((unsigned char)scan_peek(&ahead))) {
        ahead.at++;
    }
    size_t length = (size_t)(ahead.at - source->at);
    const char *text = memcpy(scan_allocate(source, length + 1), source->at, length);
    if (scan_peek(&ahead) == '.') {
        scan_fail(&ahead, scan_place(source), "a range needs a name, as in n:1..10");
    }
    *source = ahead;
    return text;
}

rule *parse_item(scanner *source) {
    rule *item = rule_make(source, RULE_LITERAL, "");
    if ((item->text = parse_literal(source))) {
        item->name = item->text;
        return item;
    }
    scanner start = *source;
    const char *name = scan_name(source);
    if (!name || (scan_peek(source) != ':' && scan_peek(source) != '[')) {
        *source = start;
        scan_expected(source, "an item such as n:1..10, a[n]:1..10 or \"add\"");
        return item;
    }
    item->kind = RULE_NUMBERS;
    item->name = name;
    if (scan_take(source, "[")) {
        item->count = as_count(source, scan_expression(source));
        scan_require(source, "]");
    }
    scan_require(source, ":");
    parse_values(source, item);
    declare(source, item);
    return item;
}
