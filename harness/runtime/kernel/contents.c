#include "runtime/kernel/contents.h"

#include "base/heap.h"

#include <float.h>
#include <math.h>

enum {
    SPECIAL_EVERY = 16,  /* elements; one buffer in two has none, or NaN would swamp every sum */
    PICKS_PER_DRAW = 32, /* of two bits each */
};

domain domain_of(element_type type) {
    if (type.kind == ELEMENT_FLOAT) {
        return (domain){type, true, element_from(type, -1), element_from(type, 1)};
    }
    uint64_t mask = element_mask(type);
    return type.kind == ELEMENT_SIGNED ? (domain){type, false, mask / 2 + 1, mask / 2}
                                       : (domain){type, false, 0, mask};
}

static bool is_special(element_type type, long double value) {
    long double least_normal = type.size == sizeof(float) ? FLT_MIN : DBL_MIN;
    return !isfinite(value) || (fabsl(value) < least_normal && (value != 0 || signbit(value)));
}

uint64_t domain_conform(const domain *values, uint64_t bits) {
    element_type type = values->type;
    if (values->alphabet) {
        bool is_letter = bits > 0 && bits <= UINT8_MAX && strchr(values->alphabet, (int)bits);
        return is_letter ? bits : values->low;
    }
    if (!values->is_narrowed) {
        return bits;
    }
    long double value = element_value(type, bits);
    if (type.kind == ELEMENT_FLOAT && values->has_special_floats && is_special(type, value)) {
        return bits;
    }
    return value > element_value(type, values->high)   ? values->high
           : value >= element_value(type, values->low) ? bits
                                                       : values->low;
}

uint64_t domain_ones(const domain *values) {
    return values->is_narrowed ? values->high : element_mask(values->type);
}

void contents_fill(const domain *values, uint64_t bits, void *elements, size_t count) {
    if (values->type.size == 1 || bits == 0) {
        memset(elements, (int)bits, count * values->type.size);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        element_set(values->type, elements, i, bits);
    }
}

/* Swapped, so that a fuzzer's bytes land in the buffer in their own order. */
static void draw_bytes(draw_source *draws, char *bytes, size_t length) {
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= length; at += sizeof word) {
        word = __builtin_bswap64(draws_next(draws, UINT64_MAX));
        memcpy(bytes + at, &word, sizeof word);
    }
    uint64_t rest = at < length ? __builtin_bswap64(draws_next(draws, UINT64_MAX)) : 0;
    for (; at < length; at++, rest >>= 8) {
        bytes[at] = (char)rest;
    }
}

static void draw_floats(const domain *values, draw_source *draws, void *elements, size_t count) {
    double low = (double)element_value(values->type, values->low);
    double high = (double)element_value(values->type, values->high);
    for (size_t i = 0; i < count; i++) {
        double share = (double)(int64_t)(draws_next(draws, UINT64_MAX) >> 11) * 0x1p-53;
        double value = low * (1 - share) + high * share;
        value = value < low ? low : value > high ? high : value;
        if (values->type.size == sizeof(float)) {
            ((float *)elements)[i] = (float)value;
        } else {
            ((double *)elements)[i] = value;
        }
    }
}

static void draw_random(const domain *values, draw_source *draws, void *elements, size_t count) {
    element_type type = values->type;
    if (!values->is_narrowed) {
        draw_bytes(draws, elements, count * type.size);
        return;
    }
    if (type.kind == ELEMENT_FLOAT) {
        draw_floats(values, draws, elements, count);
        return;
    }
    const uint8_t *letters = (const uint8_t *)values->alphabet;
    uint64_t most =
        letters ? strlen(values->alphabet) - 1 : (values->high - values->low) & element_mask(type);
    for (size_t i = 0; i < count; i++) {
        uint64_t drawn = draws_next(draws, most);
        element_set(type, elements, i, letters ? letters[drawn] : values->low + drawn);
    }
}

/* The bounds, or the values on either side of the top bit, where signed and unsigned code differ.
 */
static void draw_extremes(const domain *values, draw_source *draws, void *elements, size_t count) {
    uint64_t middle = element_mask(values->type) / 2;
    bool has_middle = !values->is_narrowed && values->type.kind == ELEMENT_UNSIGNED;
    const uint64_t extremes[] = {values->high, values->low, has_middle ? middle : values->high,
                                 has_middle ? middle + 1 : domain_conform(values, 0)};
    uint64_t pattern = draws_next(draws, 2 * COUNT_OF(extremes) - 1);
    if (pattern < COUNT_OF(extremes)) {
        contents_fill(values, extremes[pattern], elements, count);
        return;
    }
    const element_type type = values->type;
    const uint64_t mask = pattern % 2 ? 1 : 3;
    for (size_t first = 0; first < count; first += PICKS_PER_DRAW) {
        uint64_t picks = draws_next(draws, UINT64_MAX);
        size_t end = count - first < PICKS_PER_DRAW ? count : first + PICKS_PER_DRAW;
        for (size_t i = first; i < end; i++, picks >>= 2) {
            element_set(type, elements, i, extremes[picks & mask]);
        }
    }
}

/* The background is plain, or any one value. The odd element is often the last, where tails end. */
static void draw_one_odd(const domain *values, draw_source *draws, void *elements, size_t count) {
    uint64_t background = domain_conform(values, 0);
    if (draws_next(draws, 1) == 1) {
        draw_random(values, draws, elements, 1);
        background = element_get(values->type, elements, 0);
    }
    contents_fill(values, background, elements, count);
    size_t index = draws_next(draws, 3) == 0 ? count - 1 : draws_next(draws, count - 1);
    char *odd = (char *)elements + index * values->type.size;
    (draws_next(draws, 3) == 0 ? draw_extremes : draw_random)(values, draws, odd, 1);
}

static void add_special_floats(const domain *values, draw_source *draws, void *elements,
                               size_t count) {
    element_type type = values->type;
    uint64_t sign = element_mask(type) / 2 + 1;
    uint64_t least_normal = element_from(type, type.size == sizeof(float) ? FLT_MIN : DBL_MIN);
    const uint64_t specials[] = {element_from(type, NAN),
                                 element_from(type, INFINITY),
                                 element_from(type, -INFINITY),
                                 1,
                                 least_normal - 1,
                                 sign | 1,
                                 sign};
    for (uint64_t left = draws_next(draws, 1) ? 1 + draws_next(draws, count / SPECIAL_EVERY) : 0;
         left > 0; left--) {
        size_t index = draws_next(draws, count - 1);
        element_set(type, elements, index, specials[draws_next(draws, COUNT_OF(specials) - 1)]);
    }
}

void contents_draw(const domain *values, contents_kind kind, draw_source *draws, void *elements,
                   size_t count) {
    if (count == 0) {
        return;
    }
    switch (kind) {
    case CONTENTS_ZEROS:
    case CONTENTS_ONES:
        contents_fill(values,
                      kind == CONTENTS_ONES ? domain_ones(values) : domain_conform(values, 0),
                      elements, count);
        break;
    case CONTENTS_EXTREME:
        draw_extremes(values, draws, elements, count);
        break;
    case CONTENTS_ONE_ODD:
        draw_one_odd(values, draws, elements, count);
        break;
    default:
        draw_random(values, draws, elements, count);
    }
    /* Not among random ones, which are also the contents that are timed. */
    if (values->has_special_floats && kind != CONTENTS_RANDOM) {
        add_special_floats(values, draws, elements, count);
    }
}
