#include "runtime/kernel/moves.h"

#include "base/heap.h"

#include <math.h>

enum {
    /* A fault need not show at every length past its shortest, so these are all tried, from the
     * shortest up. They reach past eight of the widest vectors. */
    EVERY_LENGTH_UP_TO = 520,
    EVERY_CUT_UP_TO = 8192, /* last of all, with the contents kept; that takes about a second */
    HALVINGS = 64,
    /* A longer buffer is made plain in this many parts, since each try costs its whole length. */
    MOST_PARTS = 256,
    ELEMENT_HALVINGS = 8,
};

/* Takes this many moves off the series, and says whether the wanted one is among them. */
static bool is_among(uint64_t *move, uint64_t count) {
    bool among = *move < count;
    *move -= among ? 0 : count;
    return among;
}

/* The plainest value, then half of the way there, a quarter, and so on down to a step of one. */
static uint64_t towards(const argument *item, uint64_t bits, uint64_t halvings) {
    long double value = element_value(item->type, bits);
    long double gap = value - element_value(item->type, item->plainest);
    if (item->type.kind != ELEMENT_FLOAT) {
        return element_from(item->type, value - truncl(ldexpl(gap, -(int)halvings)));
    }
    /* A float is plainer with fewer binary places. */
    long double rounded = ldexpl(roundl(ldexpl(value, (int)halvings - 1)), 1 - (int)halvings);
    return halvings == 0 ? item->plainest : element_from(item->type, rounded + 0);
}

static uint64_t halvings_for(const argument *item) {
    uint64_t gap =
        item->bits > item->plainest ? item->bits - item->plainest : item->plainest - item->bits;
    if (item->type.kind == ELEMENT_FLOAT) {
        return gap ? ELEMENT_HALVINGS : 0;
    }
    return gap ? HALVINGS - (uint64_t)__builtin_clzll(gap) : 0;
}

static bool length_move(const argument *item, uint64_t *move, record_edit *edit) {
    uint64_t gap = item->bits - item->plainest;
    uint64_t each = gap < EVERY_LENGTH_UP_TO ? gap : EVERY_LENGTH_UP_TO;
    uint64_t powers = gap > each ? 3 * (HALVINGS - (uint64_t)__builtin_clzll(item->bits)) : 0;
    uint64_t halvings = gap > each ? halvings_for(item) : 0;
    if (!is_among(move, (each + powers + halvings) * REFITS)) {
        return false;
    }
    uint64_t step = *move / REFITS;
    edit->kind = EDIT_NUMBER;
    edit->refit = *move % REFITS;
    if (is_among(&step, each)) {
        edit->bits = item->plainest + step;
    } else if (is_among(&step, powers)) {
        edit->bits = ((uint64_t)1 << step / 3) + step % 3 - 1;
    } else {
        edit->bits = towards(item, item->bits, step);
    }
    return true;
}

static bool number_move(const argument *item, uint64_t *move, record_edit *edit) {
    if (item->choices || !is_among(move, halvings_for(item))) {
        return false;
    }
    edit->kind = EDIT_NUMBER;
    edit->bits = towards(item, item->bits, *move);
    return true;
}

static bool choice_move(const argument *item, uint64_t *move, record_edit *edit) {
    if (!item->choices || !is_among(move, item->count)) {
        return false;
    }
    edit->kind = EDIT_NUMBER;
    edit->bits = (uint64_t)item->choices[*move];
    return true;
}

/* Makes all of it plain or all ones, then each half, each quarter, and so on. */
static bool span_move(const argument *item, uint64_t *move, record_edit *edit) {
    for (size_t span = item->count; span > 0 && item->count / span <= MOST_PARTS;
         span = span > 1 ? (span + 1) / 2 : 0) {
        if (is_among(move, 2 * ((item->count + span - 1) / span))) {
            edit->kind = *move % 2 ? EDIT_ONES : EDIT_PLAIN;
            edit->first = *move / 2 * span;
            edit->count = span;
            return true;
        }
    }
    return false;
}

/* Lowers each run of equal elements as one. */
static bool run_move(const argument *item, uint64_t *move, record_edit *edit) {
    for (size_t at = 0, runs = 0; at < item->count && runs < MOST_PARTS; runs++) {
        argument element = {.type = item->type, .bits = element_get(item->type, item->values, at)};
        size_t first = at;
        while (at < item->count && element_get(item->type, item->values, at) == element.bits) {
            at++;
        }
        uint64_t halvings = halvings_for(&element);
        if (is_among(move, halvings ? halvings + 1 : 0)) {
            edit->kind = EDIT_ELEMENT;
            edit->first = first;
            edit->count = at - first;
            edit->bits = *move == 0 ? element_from(item->type, 1)
                                    : towards(&element, element.bits, *move - 1);
            return true;
        }
    }
    return false;
}

static bool cut_move(const argument *item, uint64_t *move, record_edit *edit) {
    uint64_t gap = item->bits - item->plainest;
    gap = gap < EVERY_CUT_UP_TO ? gap : EVERY_CUT_UP_TO;
    if (!is_among(move, gap > EVERY_LENGTH_UP_TO ? gap - EVERY_LENGTH_UP_TO : 0)) {
        return false;
    }
    edit->kind = EDIT_NUMBER;
    edit->bits = item->plainest + EVERY_LENGTH_UP_TO + *move;
    return true;
}

/* Each kind of move, with a bit for each kind of argument that it suits. */
static const struct {
    bool (*next)(const argument *item, uint64_t *move, record_edit *edit);
    unsigned kinds;
} movers[] = {
    {length_move, 1 << ARGUMENT_LENGTH},
    {choice_move, 1 << ARGUMENT_INT | 1 << ARGUMENT_PARAM},
    {number_move, 1 << ARGUMENT_INT | 1 << ARGUMENT_REAL},
    {span_move, 1 << ARGUMENT_INPUT | 1 << ARGUMENT_INOUT},
    {run_move, 1 << ARGUMENT_INPUT | 1 << ARGUMENT_INOUT},
    {cut_move, 1 << ARGUMENT_LENGTH},
};

bool record_move(const kernel_record *record, uint64_t move, record_edit *edit) {
    for (size_t round = 0; round < COUNT_OF(movers); round++) {
        for (size_t position = 0; position < record->count; position++) {
            const argument *item = &record->arguments[position];
            *edit = (record_edit){.position = position};
            if (movers[round].kinds >> item->kind & 1 && movers[round].next(item, &move, edit)) {
                return true;
            }
        }
    }
    return false;
}
