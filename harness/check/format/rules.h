/* A format, once it is parsed: a tree of rules, each of which stands for a part of the input. */
#pragma once

#include "base/heap.h"
#include "check/format/expression.h"
#include "runtime/read/reader.h"

enum {
    /* In one input. That many take about 100 MB as text, which no judge's test exceeds. */
    MOST_VALUES = 10 * 1000 * 1000,
    MOST_SUMS = 8,    /* problems state two or three */
    MOST_PLACES = 18, /* ten to this power is the last that fits in 64 bits */
    NO_SLOT = -1,
};

typedef enum rule_kind {
    RULE_NUMBERS, /* one, an array or a permutation */
    RULE_STRING,
    RULE_PARENTS,
    RULE_LITERAL,
    RULE_LINE_END,
    RULE_GRAPH, /* a tree too */
    RULE_REPEAT,
    RULE_EITHER, /* its body holds the branches */
    RULE_BRANCH,
} rule_kind;

typedef struct rule rule;

typedef struct rule_list {
    rule **items;
    size_t count;
} rule_list;

struct rule {
    rule_kind kind;
    text_place place;
    const char *name; /* for messages */
    int slot;         /* of its name, or NO_SLOT */
    /* How many numbers, parents, edges or repetitions it has. NULL for a single number. */
    const expression *count;
    const expression *low, *high; /* of each number, of a string's length, or of a vertex */
    const char *text;             /* a literal, or a string's characters */
    int places;                   /* a decimal is kept as an integer, times ten to this power */
    bool is_decimal, distinct, sorted, is_permutation;
    bool simple, connected, directed, acyclic;
    rule_list body; /* what follows the ends of each edge, or is repeated */
    unsigned sums;  /* a bit for each of the format's sums that it adds to */
    /* For a single number that counts something: */
    bool counts_tests;    /* it only repeats lines that have counts of their own */
    const rule *edges_of; /* the graph whose edges it counts, if any */
};

typedef struct sum_rule {
    const char *name;
    const expression *bound;
    text_place place;
} sum_rule;

typedef struct input_format {
    arena memory;
    rule_list rules;
    rule *named[MOST_NAMES];
    int name_count;
    name_set counts; /* the names that decide how long the input is */
    sum_rule sums[MOST_SUMS];
    size_t sum_count;
    int largest_count;
    uint64_t identity; /* a hash of its text */
} input_format;

/* What a rule's expressions come to at one place in an input. */
typedef struct extent {
    int64_t count, low, high;
} extent;

/* False on overflow or division by zero. */
static inline bool rule_extent(const rule *item, const bindings *known, extent *found) {
    found->count = 1;
    return (!item->count || expression_evaluate(item->count, known, &found->count)) &&
           expression_evaluate(item->low, known, &found->low) &&
           expression_evaluate(item->high, known, &found->high);
}

static inline bool rule_is_single(const rule *item) {
    return item->kind == RULE_NUMBERS && !item->count;
}

static inline bool rule_is_count(const input_format *format, const rule *item) {
    return item->slot != NO_SLOT && format->counts & name_bit(item->slot);
}

static inline int64_t power_of_ten(int exponent) {
    int64_t power = 1;
    while (exponent-- > 0) {
        power *= 10;
    }
    return power;
}

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t greatest(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* `low` wins if the bounds cross. */
static inline int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return greatest(low, least(value, high));
}
