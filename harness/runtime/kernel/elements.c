#include "runtime/kernel/elements.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FEWEST_DIGITS = 6,
    DOUBLE_DIGITS = 17,
};

static int64_t sign_extended(element_type type, uint64_t bits) {
    unsigned spare = 64 - 8 * type.size;
    return (int64_t)(bits << spare) >> spare;
}

long double element_value(element_type type, uint64_t bits) {
    if (type.kind != ELEMENT_FLOAT) {
        return type.kind == ELEMENT_SIGNED ? (long double)sign_extended(type, bits)
                                           : (long double)bits;
    }
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type.size == sizeof narrow ? narrow : wide;
}

uint64_t element_from(element_type type, long double value) {
    if (type.kind != ELEMENT_FLOAT) {
        return (value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value) & element_mask(type);
    }
    float narrow = (float)value;
    double wide = (double)value;
    return element_get(type, type.size == sizeof narrow ? (const void *)&narrow : &wide, 0);
}

type_name element_type_name(element_type type) {
    type_name name;
    snprintf(name.text, sizeof name.text, "%c%u", "uif"[type.kind], 8 * type.size % 100);
    return name;
}

static void print_float(element_type type, uint64_t bits, spar_text *text) {
    double value = (double)element_value(type, bits);
    char digits[32];
    uint64_t again = ~bits;
    for (int count = FEWEST_DIGITS; count <= DOUBLE_DIGITS && again != bits; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, value);
        element_parse(type, digits, &again);
    }
    text_add(text, digits);
}

void element_print(element_type type, uint64_t bits, spar_text *text) {
    if (type.kind == ELEMENT_FLOAT) {
        print_float(type, bits, text);
    } else if (type.kind == ELEMENT_SIGNED || bits <= INT64_MAX) {
        spar_write_int(text,
                       type.kind == ELEMENT_SIGNED ? sign_extended(type, bits) : (int64_t)bits, 0);
    } else {
        spar_printf(text, "%" PRIu64, bits);
    }
}

const char *element_parse(element_type type, const char *text, uint64_t *bits) {
    char *end = NULL;
    if (is_space(*text)) {
        return NULL;
    }
    if (type.kind == ELEMENT_FLOAT) {
        *bits = element_from(type,
                             type.size == sizeof(float) ? strtof(text, &end) : strtod(text, &end));
        return end > text ? end : NULL;
    }
    errno = 0;
    long double value =
        *text == '-' ? (long double)strtoll(text, &end, 10) : (long double)strtoull(text, &end, 10);
    *bits = element_from(type, value);
    return end > text && errno == 0 && element_value(type, *bits) == value ? end : NULL;
}
