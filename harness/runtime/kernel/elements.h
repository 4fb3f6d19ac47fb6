/* The elements of a buffer, whatever their type. One is handled as its bits, in a uint64_t. */
#pragma once

#include "base/text.h"

#include <string.h>

typedef struct element_type {
    enum {
        ELEMENT_UNSIGNED,
        ELEMENT_SIGNED,
        ELEMENT_FLOAT
    } kind;
    unsigned size; /* 1, 2, 4 or 8 */
} element_type;

/* Both architectures that spar knows are little-endian. */
static inline uint64_t element_get(element_type type, const void *elements, size_t index) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)elements + index * type.size, type.size);
    return bits;
}

static inline void element_set(element_type type, void *elements, size_t index, uint64_t bits) {
    char *at = (char *)elements + index * type.size;
    switch (type.size) { /* constant sizes, so that each is one store */
    case 1:
        memcpy(at, &bits, 1);
        break;
    case 2:
        memcpy(at, &bits, 2);
        break;
    case 4:
        memcpy(at, &bits, 4);
        break;
    default:
        memcpy(at, &bits, 8);
    }
}

static inline uint64_t element_mask(element_type type) {
    return UINT64_MAX >> (64 - 8 * type.size);
}

/* Its value, exactly; and the element nearest to a value that the type can hold. */
long double element_value(element_type type, uint64_t bits);
uint64_t element_from(element_type type, long double value);

/* "u8", "i16" or "f32", in a buffer of the caller's. */
typedef struct type_name {
    char text[4];
} type_name;
type_name element_type_name(element_type type);

/* In decimal, with as many digits as it takes to read it back. */
void element_print(element_type type, uint64_t bits, spar_text *text);
/* Returns where the number ends, or NULL if there is none of this type. */
const char *element_parse(element_type type, const char *text, uint64_t *bits);
