/* The bounds and counts of a format: integer arithmetic over the names read so far. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_NAMES = 64 /* in one format, so that a set of them fits in a word */
};

typedef uint64_t name_set;

static inline name_set name_bit(int slot) {
    return (name_set)1 << slot;
}

typedef enum operation {
    OPERATION_NUMBER,
    OPERATION_NAME,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_MIN,
    OPERATION_MAX,
} operation;

typedef struct expression {
    operation kind;
    int64_t number; /* or a name's slot */
    int places;     /* a number stands for `number` over ten to this power */
    const struct expression *left, *right;
    name_set names; /* all that it mentions */
} expression;

/* The present value of each name, by its slot. */
typedef struct bindings {
    int64_t of[MOST_NAMES];
} bindings;

/* False on overflow or division by zero. A NULL `formula` is 0. */
bool expression_evaluate(const expression *formula, const bindings *known, int64_t *value);

static inline bool expression_mentions(const expression *formula, int slot) {
    return formula && formula->names & name_bit(slot);
}

static inline bool expression_is_name(const expression *formula, int slot) {
    return formula && formula->kind == OPERATION_NAME && formula->number == slot;
}
