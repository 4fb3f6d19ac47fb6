/* The numbers that a body asks for. */
#include "runtime/kernel/test.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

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
    /* A pattern needs room to repeat, since an error may grow by little each time. */
    PERIODIC_LONGEST = 4096,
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

static size_t draw_length(draw_source *draws, contents_kind contents, size_t low, size_t high) {
    uint64_t span = high - low;
    if (contents == CONTENTS_PERIODIC && draws_next(draws, 3) == 3) {
        return low + draws_next(draws, least(span, PERIODIC_LONGEST));
    }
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
    if (order->outline && order->outline->ends_at_length) {
        order->outline->low = low;
        order->outline->high = high;
        test_end(test, RUN_CUT);
    }
    if (order->stored) {
        return from_stored(test, ARGUMENT_LENGTH, &(domain){LENGTH_TYPE, true, low, high});
    }
    size_t length = order->exact_length < 0
                        ? draw_length(&order->context->draws, order->contents, low, high)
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

static size_t stored_choice(spar_test *test, argument_kind kind, const char *name,
                            const int64_t *choices, size_t count) {
    const argument *stored = NULL;
    int64_t wanted = (int64_t)adapted(test, kind, &stored);
    size_t position = count - 1;
    while (position > 0 && choices[position] != wanted) {
        position--;
    }
    if (test->order.made &&
        (choices[position] != wanted || (name && stored && strcmp(name, stored->name) != 0))) {
        test_note_altered(test, stored);
    }
    return position;
}

/* The value is what is kept, so a saved input stays good when the list grows. */
static int64_t keep_choice(spar_test *test, const char *name, const int64_t *choices, size_t count,
                           size_t position) {
    const run_order *order = &test->order;
    if (order->made) {
        keep(test, name ? ARGUMENT_PARAM : ARGUMENT_INT, INT_TYPE, (uint64_t)choices[position],
             (uint64_t)choices[0]);
        argument *kept = &order->made->arguments[order->made->count - 1];
        size_t bytes = count * sizeof *choices;
        kept->choices = memcpy(spar_alloc(order->context, bytes), choices, bytes);
        kept->count = count;
        kept->name =
            name ? memcpy(spar_alloc(order->context, strlen(name) + 1), name, strlen(name) + 1)
                 : NULL;
    }
    return choices[position];
}

int64_t spar_choose(spar_test *test, const int64_t *choices, size_t count) {
    const run_order *order = &test->order;
    return keep_choice(test, NULL, choices, count,
                       order->stored ? stored_choice(test, ARGUMENT_INT, NULL, choices, count)
                                     : draws_next(&order->context->draws, count - 1));
}

static void outline_param(const spar_test *test, const char *name, int64_t value, size_t count,
                          size_t position) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    test_outline *outline = test->order.outline;
    combination *made = &outline->made;
    size_t used = strlen(made->label);
    size_t room = sizeof made->label - used;
    bool fits = made->count < MOST_PARAMS && count <= MOST_CHOICES &&
                (size_t)snprintf(made->label + used, room, "%s%s:%" PRId64, used ? "/" : "", name,
                                 value) < room;
    if (!fits || !name[0] || name[strspn(name, letters)]) {
        test_refuse(test, NULL,
                    "a test may have %d of spar_param, each with a short word for a name and up to "
                    "%d values",
                    MOST_PARAMS, MOST_CHOICES);
    }
    outline->choice_counts[made->count] = count;
    made->choices[made->count++] = (uint8_t)position;
}

int64_t spar_choose_named(spar_test *test, const char *name, const int64_t *choices, size_t count) {
    const run_order *order = &test->order;
    if (test->calls > 0) {
        test_refuse(test, NULL, "spar_param must come before the first marked call");
    }
    size_t turn = test->next_param++;
    size_t position = order->stored ? stored_choice(test, ARGUMENT_PARAM, name, choices, count)
                      : order->chosen && turn < order->chosen->count
                          ? order->chosen->choices[turn] % count
                      : order->outline ? 0
                                       : draws_next(&order->context->draws, count - 1);
    if (order->outline) {
        outline_param(test, name, choices[position], count, position);
    }
    return keep_choice(test, name, choices, count, position);
}

void spar_timed_contents(spar_test *test, const char *contents) {
    contents_kind kind = 0;
    while (test->order.outline && strcmp(test->order.kernel->families[kind].name, contents) != 0) {
        if (++kind == CONTENTS_KINDS) {
            test_refuse(test, NULL, "spar_timed_contents knows no '%s'; `list` shows the families",
                        contents);
        }
    }
    if (test->order.outline) {
        test->order.outline->timed_contents = kind;
    }
}

bool spar_sometimes(spar_test *test) {
    return spar_choose(test, (const int64_t[]){0, 1}, test_may_be_timed(test) ? 1 : 2);
}
