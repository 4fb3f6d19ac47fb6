#include "check/format/moves.h"

/* The ways to lower one value: to each of the first few, to its opposite, to a tenth, to a half,
 * by one, and to its first digit alone. */
typedef enum lowering {
    LOWER_TO_LITTLE = 3, /* this and those before it stand for themselves */
    LOWER_SIGN,
    LOWER_TO_TENTH,
    LOWER_TO_HALF,
    LOWER_TO_ROUND,
    LOWER_FIRST_DIGIT,
    LOWER_BY_ONE,
    LOWERINGS,
} lowering;

/* A pass offers some moves for each datum. `left` counts down to the one that is wanted. */
typedef struct move_search {
    const input_format *format;
    uint64_t left;
    int level; /* rows are taken in about two to this power pieces */
    bool has_deeper_level;
    edit *change;
} move_search;

typedef bool pass(move_search *search, const datum *target);

/* Whether the wanted move is among the next `count`. If so, `left` says which. */
static bool is_among(move_search *search, uint64_t count) {
    if (search->left < count) {
        return true;
    }
    search->left -= count;
    return false;
}

/* Offers each piece of `rows` at this level in so many `manners`, from the last piece back. */
static bool offer_pieces(move_search *search, int64_t rows, uint64_t manners, edit change) {
    int64_t length = rows >> search->level;
    search->has_deeper_level |= length > 1;
    if (length <= 0 || !is_among(search, (uint64_t)(rows / length) * manners)) {
        return false;
    }
    change.count = length;
    change.first = rows - length * (int64_t)(search->left / manners + 1);
    change.manner = (drop_manner)(search->left % manners);
    *search->change = change;
    return true;
}

static bool offer_drops(move_search *search, const datum *target) {
    const rule *item = target->rule;
    if (item->kind == RULE_STRING && item->low != item->high) {
        return offer_pieces(search, (int64_t)target->count, 1, (edit){EDIT_DROP, target});
    }
    return rule_is_count(search->format, item) &&
           offer_pieces(search, target->numbers[0], DROP_MANNERS, (edit){EDIT_DROP, target});
}

static bool has_free_values(const move_search *search, const datum *target) {
    const rule *item = target->rule;
    return numbers_in_row(item) == 1 && !item->is_permutation &&
           !rule_is_count(search->format, item);
}

static bool offer_flattening(move_search *search, const datum *target) {
    return has_free_values(search, target) &&
           offer_pieces(search, (int64_t)target->count, 1, (edit){EDIT_FLATTEN, target});
}

static int64_t lower(int64_t value, uint64_t way, int places) {
    int64_t unit = 1;
    while (value / unit >= 10 || value / unit <= -10) {
        unit *= 10;
    }
    int64_t sign = (value > 0) - (value < 0);
    switch (way) {
    case LOWER_SIGN:
        return value < 0 && value > INT64_MIN ? -value : -1;
    case LOWER_TO_TENTH:
        return value / 10;
    case LOWER_TO_HALF:
        return value / 2;
    case LOWER_TO_ROUND:
        return value / unit * unit;
    case LOWER_FIRST_DIGIT:
        return value - sign * unit;
    case LOWER_BY_ONE:
        return value - sign;
    default:
        return (int64_t)way * power_of_ten(places);
    }
}

/* Equal values are first lowered together, since a failure often needs them to stay equal. */
static bool offer_lowering(move_search *search, const datum *target) {
    if (!has_free_values(search, target) || !is_among(search, target->count * LOWERINGS * 2)) {
        return false;
    }
    const rule *item = target->rule;
    int64_t row = (int64_t)(search->left / 2 / LOWERINGS);
    int64_t from = target->numbers[row];
    int64_t to = lower(from, search->left / 2 % LOWERINGS, item->places);
    bool together = search->left % 2 == 0 && item->kind == RULE_NUMBERS;
    to = item->kind == RULE_STRING ? clamp(to, 0, from) : to;
    *search->change =
        (edit){together ? EDIT_REPLACE : EDIT_SET, target, row, 1, .from = from, .to = to};
    return true;
}

static bool visit(move_search *search, pass *offer, const datum *whole) {
    bool found = offer(search, whole);
    for (size_t i = 0; !found && i < datum_part_count(whole); i++) {
        found = visit(search, offer, &whole->parts[i]);
    }
    return found;
}

static bool visit_levels(move_search *search, pass *offer, const datum *input) {
    search->level = 0;
    do {
        search->has_deeper_level = false;
        if (visit(search, offer, input)) {
            return true;
        }
        search->level++;
    } while (search->has_deeper_level);
    return false;
}

static bool offer_division(move_search *search) {
    static const int64_t divisors[] = {100000000, 10000, 100, 10, 2};
    if (!is_among(search, COUNT_OF(divisors))) {
        return false;
    }
    *search->change = (edit){EDIT_DIVIDE, .to = divisors[search->left]};
    return true;
}

bool format_move(const input_format *format, const datum *input, uint64_t move, edit *change) {
    move_search search = {format, move, .change = change};
    return visit_levels(&search, offer_drops, input) || offer_division(&search) ||
           visit_levels(&search, offer_flattening, input) || visit(&search, offer_lowering, input);
}
