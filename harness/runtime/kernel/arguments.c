/* The numbers that a body asks for. */
#include "runtime/kernel/test.h"

#include <limits.h>
#include <math.h>

/* How lengths are shared out, in parts of SHARES. Long ones are rare, since each costs as much as a
 * thousand short ones; yet 100,000 cases have each length next to a power of two several times. */
enum {
    SHARES = 256,
    ANY_LENGTH_SHARE = 1,
    ANY_POWER_SHARE = 2,
    SMALL_POWER_SHARE = 13,
    FEW_VECTORS_SHARE = 80, /* and the rest are within one vector */
    ONE_VECTOR = 66,
    FEW_VECTORS = 4 * 64 + 34,
    LARGEST_SMALL_POWER = 10,
    NEAR_POWER = 2,
    /* Past this many elements, long lengths grow rarer, to keep their share of the time. */
    USUAL_LONGEST = 1 << 18,
};

static const element_type LENGTH_TYPE = {ELEMENT_UNSIGNED, 8};
static const element_type INT_TYPE = {ELEMENT_SIGNED, 8};
static const element_type REAL_TYPE = {ELEMENT_FLOAT, 8};

void test_note_altered(spar_test *test, const argument *stored) {
    if (test->altered_line == 0) {
        test->altered_line = stored && stored->line ? stored->line : test->next_argument;
    }
}

const argument *test_next_stored(spar_test *test, argument_kind kind) {
    const kernel_record *stored = test->order.stored;
    size_t position = test->next_argument++;
    const argument *item = position < stored->count ? &stored->arguments[position] : NULL;
    if (item && item->kind == kind) {
        return item;
    }
    if (test->order.made) {
        test_note_altered(test, item);
        return NULL;
    }
    if (test->calls > 0 && test->order.version > 0) {
        outputs_conclude(test); /* the body may have followed a wrong output */
    }
    test_refuse(test, NULL, "the test must ask for the same arguments in every run of a case");
}

/* The stored number, or what the edit makes of it. If the body now wants none such, it is 0. */
static uint64_t adapted(spar_test *test, argument_kind kind, const argument **stored) {
    const record_edit *edit = &test->order.edit;
    bool is_edited = edit->kind == EDIT_NUMBER && edit->position == test->next_argument;
    *stored = test_next_stored(test, kind);
    return !*stored ? 0 : is_edited ? edit->bits : (*stored)->bits;
}

static uint64_t keep(spar_test *test, argument_kind kind, element_type type, uint64_t bits,
                     uint64_t plainest) {
    test_require_outside_call(test);
    *record_add_argument(test->order.made, test->order.context) =
        (argument){kind, type, bits, plainest};
    return bits;
}

/* The number in a run that does not draw it. */
static uint64_t from_stored(spar_test *test, argument_kind kind, const domain *values) {
    const argument *stored = NULL;
    uint64_t wanted = adapted(test, kind, &stored);
    if (!test->order.made) {
        return wanted;
    }
    uint64_t bits = domain_conform(values, wanted);
    if (bits != wanted) {
        test_note_altered(test, stored);
    }
    return keep(test, kind, values->type, bits, domain_conform(values, 0));
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static size_t near_power(draw_source *draws, size_t low, size_t high, uint64_t largest_power) {
    uint64_t power =
        draws_next(draws, least(largest_power, (uint64_t)(64 - __builtin_clzll(high))));
    uint64_t length = ((uint64_t)1 << power) + draws_next(draws, 2 * (uint64_t)NEAR_POWER);
    return length < low + NEAR_POWER ? low : least(length - NEAR_POWER, high);
}

static size_t draw_length(draw_source *draws, size_t low, size_t high) {
    uint64_t span = high - low;
    uint64_t share = SHARES - 1 - draws_next(draws, SHARES - 1); /* a low draw is a short length */
    bool is_long = share < ANY_LENGTH_SHARE + ANY_POWER_SHARE && span > 0 &&
                   draws_next(draws, span / USUAL_LONGEST) == 0;
    if (is_long && share < ANY_LENGTH_SHARE) {
        uint64_t top = span >> draws_next(draws, (uint64_t)(63 - __builtin_clzll(span)) / 2);
        return low + top - draws_next(draws, top / 2);
    }
    share -= least(share, ANY_LENGTH_SHARE + ANY_POWER_SHARE);
    if (share < SMALL_POWER_SHARE && span > 0) {
        return near_power(draws, low, high, is_long ? 63 : LARGEST_SMALL_POWER);
    }
    return low + draws_next(draws, least(span, share < SMALL_POWER_SHARE + FEW_VECTORS_SHARE
                                                   ? FEW_VECTORS
                                                   : ONE_VECTOR));
}

size_t spar_length(spar_test *test, size_t low, size_t high) {
    const run_order *order = &test->order;
    if (low > high || high > INT_MAX) {
        test_refuse(test, NULL, "spar_length needs low <= high <= %d, and was given %zu and %zu",
                    INT_MAX, low, high);
    }
    if (order->bounds) {
        order->bounds[0] = low;
        order->bounds[1] = high;
        siglongjmp(test->escape, 1);
    }
    if (order->stored) {
        return from_stored(test, ARGUMENT_LENGTH, &(domain){LENGTH_TYPE, true, low, high});
    }
    size_t length = order->exact_length < 0 ? draw_length(&order->context->draws, low, high)
                                            : least((size_t)order->exact_length, high);
    return keep(test, ARGUMENT_LENGTH, LENGTH_TYPE, length > low ? length : low, low);
}

static int64_t nearest_to(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

/* One in four is at a bound or next to 0. A benchmark gets none of those. */
static int64_t draw_int(const run_order *order, int64_t low, int64_t high) {
    spar_context *context = order->context;
    if (order->exact_length >= 0 || spar_draw(context, 0, 3) < 3) {
        return spar_draw(context, low, high);
    }
    const int64_t edges[] = {low, high, 0, 1, -1, low + (low < high), high - (low < high), high};
    return nearest_to(edges[spar_draw(context, 0, 7)], low, high);
}

int64_t spar_int(spar_test *test, int64_t low, int64_t high) {
    if (low > high) {
        test_refuse(test, NULL, "spar_int was given a lower bound above its upper one");
    }
    if (test->order.stored) {
        return (int64_t)from_stored(test, ARGUMENT_INT,
                                    &(domain){INT_TYPE, true, (uint64_t)low, (uint64_t)high});
    }
    return (int64_t)keep(test, ARGUMENT_INT, INT_TYPE, (uint64_t)draw_int(&test->order, low, high),
                         (uint64_t)nearest_to(0, low, high));
}

double spar_real(spar_test *test, double low, double high) {
    const run_order *order = &test->order;
    if (!(low <= high) || isinf(low) || isinf(high)) {
        test_refuse(test, NULL, "spar_real needs finite bounds, the lower one first");
    }
    domain values = {REAL_TYPE, true, element_from(REAL_TYPE, low), element_from(REAL_TYPE, high)};
    double value = 0;
    if (order->stored) {
        return (double)element_value(REAL_TYPE, from_stored(test, ARGUMENT_REAL, &values));
    }
    bool is_extreme = order->exact_length < 0 && spar_draw(order->context, 0, 7) == 7;
    contents_draw(&values, is_extreme ? CONTENTS_EXTREME : CONTENTS_RANDOM, &order->context->draws,
                  &value, 1);
    keep(test, ARGUMENT_REAL, REAL_TYPE, element_from(REAL_TYPE, value),
         domain_conform(&values, 0));
    return value;
}

/* The value is what is kept, so a saved input stays good when the list grows. */
int64_t spar_choose(spar_test *test, const int64_t *choices, size_t count) {
    const run_order *order = &test->order;
    const argument *stored = NULL;
    int64_t wanted = order->stored ? (int64_t)adapted(test, ARGUMENT_INT, &stored)
                                   : choices[draws_next(&order->context->draws, count - 1)];
    size_t position = count - 1;
    while (position > 0 && choices[position] != wanted) {
        position--;
    }
    if (order->made && choices[position] != wanted) {
        test_note_altered(test, stored);
    }
    if (order->made) {
        keep(test, ARGUMENT_INT, INT_TYPE, (uint64_t)choices[position], (uint64_t)choices[0]);
    }
    return choices[position];
}

bool spar_sometimes(spar_test *test) {
    bool may_be_timed = test->order.exact_length >= 0 && test->order.contents == CONTENTS_RANDOM &&
                        !test->order.stored;
    return spar_choose(test, (const int64_t[]){0, 1}, may_be_timed ? 1 : 2);
}
