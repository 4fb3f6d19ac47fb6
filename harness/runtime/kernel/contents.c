#include "runtime/kernel/contents.h"

#include "base/heap.h"

#include <float.h>
#include <math.h>

enum {
    SPECIAL_EVERY = 16,  /* elements; one buffer in two has none, or NaN would swamp every sum */
    PICKS_PER_DRAW = 32, /* of two bits each */
    LONGEST_RUN_POWER = 8,
    LONGEST_PERIOD_POWER = 5,
    WIDEST_RECORD = 256,
    /* These are costly to make, so a longer buffer repeats them. An odd number brings each to every
     * lane. */
    MAGNITUDES_FOR_A_BYTE = 16,
    MOST_RUNS = 31,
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

/* It is plain, or any one value. */
static void draw_background(const domain *values, draw_source *draws, void *elements,
                            size_t count) {
    uint64_t background = domain_conform(values, 0);
    if (draws_next(draws, 1) == 1) {
        draw_random(values, draws, elements, 1);
        background = element_get(values->type, elements, 0);
    }
    contents_fill(values, background, elements, count);
}

static void draw_odd(const domain *values, draw_source *draws, void *elements, size_t index) {
    char *odd = (char *)elements + index * values->type.size;
    (draws_next(draws, 3) == 0 ? draw_extremes : draw_random)(values, draws, odd, 1);
}

/* The odd element is often the last, where tails end. */
static void draw_one_odd(const domain *values, draw_source *draws, void *elements, size_t count) {
    draw_background(values, draws, elements, count);
    draw_odd(values, draws, elements,
             draws_next(draws, 3) == 0 ? count - 1 : draws_next(draws, count - 1));
}

static void draw_run(const domain *values, draw_source *draws, void *run, size_t length) {
    uint64_t pick = draws_next(draws, 4);
    if (pick >= 3) {
        draw_random(values, draws, run, pick == 3 ? length : 1);
    }
    if (pick != 3) {
        contents_fill(values,
                      pick == 4   ? element_get(values->type, run, 0)
                      : pick == 2 ? domain_ones(values)
                                  : domain_conform(values, 0),
                      run, length);
    }
}

/* Runs of one value and runs of any, which are often all as long as some vector. Returns how many
 * elements it has made. */
static size_t draw_runs(const domain *values, draw_source *draws, void *elements, size_t count) {
    size_t longest = (size_t)1 << draws_next(draws, LONGEST_RUN_POWER);
    bool is_even = draws_next(draws, 1) == 0;
    size_t at = 0;
    for (int run = 0; run < MOST_RUNS && at < count; run++) {
        size_t length = is_even ? longest : 1 + draws_next(draws, longest - 1);
        length = length < count - at ? length : count - at;
        draw_run(values, draws, (char *)elements + at * values->type.size, length);
        at += length;
    }
    return at;
}

/* A short pattern of anything, or a mark that starts each record of some width. Returns its length.
 */
static size_t draw_pattern(const domain *values, draw_source *draws, void *elements, size_t count) {
    bool is_mark = draws_next(draws, 1) == 0;
    size_t longest = is_mark ? WIDEST_RECORD : (size_t)2 << draws_next(draws, LONGEST_PERIOD_POWER);
    size_t period = 2 + draws_next(draws, longest - 2);
    period = period < count ? period : count;
    if (is_mark) {
        draw_background(values, draws, elements, period);
        draw_odd(values, draws, elements, draws_next(draws, 1) ? draws_next(draws, period - 1) : 0);
    } else {
        (draws_next(draws, 1) ? draw_extremes : draw_random)(values, draws, elements, period);
    }
    return period;
}

static void repeat_start(const domain *values, void *elements, size_t start, size_t count) {
    for (size_t done = start; done < count; done *= 2) {
        memcpy((char *)elements + done * values->type.size, elements,
               (done < count - done ? done : count - done) * values->type.size);
    }
}

/* Scales a random value down, or keeps only a few of its bits, as a half has, where rounding ties.
 * What would not be a normal number stays as it is. */
static uint64_t lessen_float(element_type type, uint64_t bits, uint64_t drawn) {
    const int places = type.size == sizeof(float) ? FLT_MANT_DIG - 1 : DBL_MANT_DIG - 1;
    uint64_t exponent = (bits & element_mask(type) / 2) >> places;
    if (drawn % 4 == 0) {
        return bits & ~((UINT64_C(1) << (places - (int)(drawn / 4 % 12))) - 1);
    }
    uint64_t reach = drawn % 4 == 1 || exponent < 32 ? exponent : 32;
    return reach ? bits - (drawn / 4 % reach << places) : bits;
}

static uint64_t lessen_integer(element_type type, uint64_t bits, uint64_t drawn) {
    uint64_t mask = element_mask(type);
    uint64_t sign = type.kind == ELEMENT_SIGNED && bits > mask / 2 ? mask : 0;
    return (bits ^ sign) >> (drawn & (8 * type.size - 1)) ^ sign;
}

/* Each power of two is about as likely as any other. Returns how many elements it has made. */
static size_t draw_magnitudes(const domain *values, draw_source *draws, void *elements,
                              size_t count) {
    const element_type type = values->type;
    const bool is_alike = draws_next(draws, 1) == 0;
    size_t most = MAGNITUDES_FOR_A_BYTE * type.size + 1;
    count = count < most ? count : most;
    draw_random(values, draws, elements, count);
    for (uint64_t i = 0, drawn = 0; i < count; i++) {
        if (i == 0 || !is_alike) {
            drawn = i % 4 == 0 ? draws_next(draws, UINT64_MAX) : drawn >> 16;
        }
        uint64_t bits = element_get(type, elements, i);
        bits = type.kind == ELEMENT_FLOAT ? lessen_float(type, bits, drawn & UINT16_MAX)
                                          : lessen_integer(type, bits, drawn);
        element_set(type, elements, i, values->is_narrowed ? domain_conform(values, bits) : bits);
    }
    return count;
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
    case CONTENTS_RUNS:
        repeat_start(values, elements, draw_runs(values, draws, elements, count), count);
        break;
    case CONTENTS_PERIODIC:
        repeat_start(values, elements, draw_pattern(values, draws, elements, count), count);
        break;
    case CONTENTS_MAGNITUDES:
        repeat_start(values, elements, draw_magnitudes(values, draws, elements, count), count);
        break;
    default:
        draw_random(values, draws, elements, count);
    }
    /* Not among random ones, which are the contents that are usually timed. */
    if (values->has_special_floats && kind != CONTENTS_RANDOM) {
        add_special_floats(values, draws, elements, count);
    }
}
