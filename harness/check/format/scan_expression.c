/* Expressions, by recursive descent. They hold no spaces, since a space ends an item. */
#include "check/format/scanner.h"

#include <ctype.h>
#include <string.h>

static const expression *keep(scanner *source, expression made) {
    return memcpy(scan_allocate(source, sizeof made), &made, sizeof made);
}

const expression *make_number(scanner *source, int64_t number) {
    return keep(source, (expression){OPERATION_NUMBER, number});
}

const expression *make_operation(scanner *source, operation kind, const expression *left,
                                 const expression *right) {
    return keep(source, (expression){kind, .left = left, .right = right,
                                     .names = left->names | right->names});
}

/* Appends the digits to `number` and returns how many there were. */
static int scan_digits(scanner *source, int64_t *number) {
    text_place place = scan_place(source);
    int count = 0;
    for (; isdigit((unsigned char)scan_peek(source)); count++) {
        int digit = *source->at++ - '0';
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, digit, number)) {
            scan_fail(source, place, "this number overflows 64 bits");
        }
    }
    return count;
}

/* 12, 2e5, 2.5e5 or 1e-3. */
static expression scan_number(scanner *source) {
    text_place place = scan_place(source);
    expression made = {OPERATION_NUMBER};
    scan_digits(source, &made.number);
    scanner ahead = *source;
    if (scan_take(&ahead, ".") && isdigit((unsigned char)scan_peek(&ahead))) {
        *source = ahead;
        made.places = scan_digits(source, &made.number);
    }
    int64_t exponent = 0;
    bool is_negative = scan_take(source, "e-");
    if ((is_negative || scan_take(source, "e")) && scan_digits(source, &exponent) == 0) {
        scan_expected(source, "an exponent");
    }
    made.places += (int)clamp(exponent, 0, 2 * MOST_PLACES) * (is_negative ? 1 : -1);
    for (; made.places < 0; made.places++) {
        if (__builtin_mul_overflow(made.number, 10, &made.number)) {
            scan_fail(source, place, "this number overflows 64 bits");
        }
    }
    return made;
}

static const expression *scan_reference(scanner *source) {
    text_place place = scan_place(source);
    const char *name = scan_name(source);
    int slot = name ? scan_find(source, name) : NO_SLOT;
    if (!name) {
        scan_expected(source, "a number or a name");
    } else if (slot == NO_SLOT) {
        scan_fail(source, place, "'%s' is not named earlier in this block or around it", name);
    } else if (!rule_is_single(source->format->named[slot]) ||
               source->format->named[slot]->is_decimal) {
        scan_fail(source, place, "'%s' is not a single integer", name);
    } else {
        return keep(source, (expression){OPERATION_NAME, slot, .names = name_bit(slot)});
    }
    return make_number(source, 0);
}

static const expression *scan_arguments(scanner *source, operation kind) {
    const expression *first = scan_expression(source);
    scan_require(source, ",");
    do {
        scan_descend(source);
        scan_spaces(source);
        first = make_operation(source, kind, first, scan_expression(source));
    } while (scan_take(source, ","));
    scan_require(source, ")");
    return first;
}

static const expression *scan_factor(scanner *source) {
    scan_descend(source);
    text_place place = scan_place(source);
    if (scan_take(source, "-")) {
        return make_operation(source, OPERATION_SUBTRACT, make_number(source, 0),
                              scan_factor(source));
    }
    if (scan_take(source, "(")) {
        const expression *inner = scan_expression(source);
        scan_require(source, ")");
        return inner;
    }
    bool is_min = scan_take(source, "min(");
    if (is_min || scan_take(source, "max(")) {
        return scan_arguments(source, is_min ? OPERATION_MIN : OPERATION_MAX);
    }
    if (!isdigit((unsigned char)scan_peek(source))) {
        return scan_reference(source);
    }
    expression number = scan_number(source);
    if (number.places > 0) {
        scan_fail(source, place, "expected an integer; a fraction can only bound a real(...)");
    }
    return keep(source, number);
}

static const expression *scan_term(scanner *source) {
    const expression *left = scan_factor(source);
    for (bool times; (times = scan_take(source, "*")) || scan_take(source, "/");) {
        left = make_operation(source, times ? OPERATION_MULTIPLY : OPERATION_DIVIDE, left,
                              scan_factor(source));
    }
    return left;
}

/* Every factor counts towards the depth, since a long sum is a deep tree. */
const expression *scan_expression(scanner *source) {
    int depth = source->depth;
    const expression *left = scan_term(source);
    for (bool plus; (plus = scan_take(source, "+")) || scan_take(source, "-");) {
        left = make_operation(source, plus ? OPERATION_ADD : OPERATION_SUBTRACT, left,
                              scan_term(source));
    }
    source->depth = depth;
    return left;
}

const expression *scan_decimal(scanner *source) {
    scanner ahead = *source;
    bool is_negative = scan_take(&ahead, "-");
    expression number = isdigit((unsigned char)scan_peek(&ahead)) ? scan_number(&ahead)
                                                                  : (expression){OPERATION_NUMBER};
    if (scan_failed(source) || number.places == 0) {
        return scan_expression(source);
    }
    *source = ahead;
    number.number *= is_negative ? -1 : 1;
    return keep(source, number);
}
