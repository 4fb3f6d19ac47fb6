/* A format, once it is parsed: a tree of rules, each of which stands for a part of the input. */
#pragma once

#include "base/heap.h"
#include "check/format/expression.h"
#include "runtime/read/reader.h"

#include <string.h>

enum {
    /* In one input. That many take about 100 MB as text, which no contest's test exceeds. */
    MOST_VALUES = 10 * 1000 * 1000,
    MOST_SUMS = 8,    /* problems state two or three */
    MOST_PLACES = 18, /* ten to this power is the last that fits in 64 bits */
    MOST_KEYS = 4,    /* times that one repeat may say `distinct` */
    MOST_PINS = 8,    /* times that one grid may say `at` */
    CHARACTERS = 128, /* they are ASCII */
    NO_SLOT = -1,
};

typedef enum rule_kind {
    RULE_NUMBERS, /* one, an array or a permutation */
    RULE_STRING,
    RULE_PARENTS,
    RULE_LITERAL,
    RULE_LINE_END,
    RULE_WHERE, /* a condition, which stands for no text */
    RULE_GRID,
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

/* How often a character comes in a grid. Both are NULL if there is no limit. */
typedef struct quota {
    const expression *low, *high;
} quota;

/* A cell whose character is given. Its row and column count from 1. */
typedef struct pin {
    const expression *row, *column;
    char cell;
} pin;

typedef struct grid_rule {
    const expression *rows, *columns;
    const char
        *ordinary;    /* the characters other than the marks, which come a fixed number of times */
    char open, wall;  /* two of those, or the same one twice */
    char border;      /* or NUL */
    char start, goal; /* marks that a path must join, or NUL */
    quota quotas[CHARACTERS];
    pin pins[MOST_PINS];
    size_t pin_count;
} grid_rule;

/* What a repeat asks of its rows. */
typedef struct row_rule {
    name_set keys[MOST_KEYS]; /* no two rows agree in all the names of one; 0 is the whole row */
    size_t key_count;
    const rule *sorted_by;
    bool is_uncounted; /* they go on until the line `text`, or else the end of the input */
} row_rule;

struct rule {
    rule_kind kind;
    text_place place;
    const char *name;  /* for messages */
    int slot;          /* of its name, or NO_SLOT */
    name_set in_sight; /* the names that were known where it was declared */
    /* How many numbers, parents, edges or repetitions it has. NULL for a single number. */
    const expression *count;
    /* Of each number, of a string's length, of a vertex, or of an uncounted repeat's rows. */
    const expression *low, *high;
    const char
        *text;  /* a literal, the characters of a string or a grid, or `condition` as written */
    int places; /* a decimal is kept as an integer, times ten to this power */
    bool is_decimal, distinct, sorted, is_permutation;
    rule_list body; /* what follows the ends of each edge, or is repeated */

    const expression *condition; /* that of a where, or what each value of an array must meet */
    const expression *demand;    /* all the conditions that its value has a part in */
    const expression *terms[MOST_SUMS]; /* likewise, what each of the format's sums adds up */
    unsigned sums; /* a bit for each of those that is added once this is read */

    /* For a single number that counts something, or an uncounted repeat: */
    bool counts_tests;    /* it only repeats lines that have counts of their own */
    const rule *edges_of; /* the graph whose edges it counts, if any */

    /* For a string: */
    bool is_text;       /* its spaces come one at a time, and between other characters */
    bool recurs;        /* it is drawn from the input's vocabulary */
    bool is_compared;   /* a condition needs its hash */
    bool is_listed;     /* a later string is one of its values... */
    const rule *one_of; /* ...and this is that string's link to it */

    /* For a graph. Vertices are kept as if they counted from 1. */
    bool is_tree, simple, loopless, ordered, connected, directed, acyclic;
    bool from_zero;                 /* for parents too */
    const expression *start, *goal; /* the first reaches the second, or else every vertex */

    const grid_rule *grid;
    row_rule rows;
};

typedef struct sum_rule {
    const char *name; /* what it adds up, as written */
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
    unsigned falling_sums; /* a bit for each whose total may pass its bound, and yet come back */
    bool has_words;        /* strings that recur */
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
    return item->kind == RULE_NUMBERS && item->slot != NO_SLOT &&
           format->counts & name_bit(item->slot);
}

/* Whether the size caps its value, or its length. */
static inline bool rule_has_size(const input_format *format, const rule *item) {
    return item->kind == RULE_STRING || rule_is_count(format, item);
}

/* For a string or a grid. Such a one takes the rest of its line. */
static inline bool rule_has_spaces(const rule *item) {
    return strchr(item->text, ' ') != NULL;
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
