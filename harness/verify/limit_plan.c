#include "verify/limit_plan.h"

/* Where a subject has no groups of its own, each covers one doubling of the size. Nothing is known
 * of its cost, so past the first few each has half the cases of the one before. */
enum {
    FIRST_SPAN = 8,
    FULL_GROUPS = 4,
    MOST_TURNS = 256, /* cases of each family */
    FEWEST_TURNS = 2, /* one drawn size, and the exact one */
};

static int least_of(int a, int b) {
    return a < b ? a : b;
}

static bool default_group(const subject *tested, int position, spar_limit_group *group) {
    const spar_sizes *sizes = &tested->sizes;
    int64_t low = sizes->min + (position > 0 ? (int64_t)FIRST_SPAN << (position - 1) : 0);
    int64_t high = sizes->min + ((int64_t)FIRST_SPAN << position) - 1;
    if (low > sizes->limit) {
        return false;
    }
    high = high < sizes->limit ? high : sizes->limit;
    int turns = MOST_TURNS >> (position < FULL_GROUPS ? 0 : position - FULL_GROUPS + 1);
    turns = turns > FEWEST_TURNS ? turns : FEWEST_TURNS;
    int valid_turns = sizes->one_each ? least_of(turns, (int)(high - low) + 1) : turns;
    int families = (int)tested->family_count;
    *group = (spar_limit_group){(int)low, (int)high, valid_turns * families, turns * families};
    return true;
}

/* False after the last. A group keeps to the subject's sizes, and is empty if it lies outside. */
static bool group_at(const subject *tested, int position, spar_limit_group *group) {
    if (!tested->limit_groups) {
        if (!default_group(tested, position, group)) {
            return false;
        }
    } else if (is_limit_group(&tested->limit_groups[position])) {
        *group = tested->limit_groups[position];
    } else {
        return false;
    }
    group->min = group->min > tested->sizes.min ? group->min : tested->sizes.min;
    group->max = least_of(group->max, tested->sizes.limit);
    group->families = group->families ? group->families : tested->families;
    bool has_sizes = group->min <= group->max;
    bool has_parser = tested->print && tested->examine_bytes;
    group->cases = has_sizes ? group->cases : 0;
    group->nearly_valid = has_sizes && has_parser ? group->nearly_valid : 0;
    return true;
}

static uint64_t length_of(const spar_limit_group *group) {
    return (uint64_t)group->cases + (uint64_t)group->nearly_valid;
}

uint64_t limit_plan_length(const case_mix *mix) {
    uint64_t length = 0;
    spar_limit_group group;
    for (int position = 0; group_at(mix->tested, position, &group); position++) {
        length += length_of(&group);
    }
    return length;
}

/* The group's sizes are cut into a slice for each turn of the families. Counting from the last
 * turn, every other one asks for exactly the top of its slice, and the rest draw from theirs. */
static case_recipe recipe_in(const spar_limit_group *group, uint64_t index, uint64_t count,
                             uint64_t seed) {
    uint64_t families = 1;
    while (group->families[families].name) {
        families++;
    }
    uint64_t family = index % families;
    uint64_t turn = index / families;
    uint64_t turns = (count - family + families - 1) / families;
    uint64_t span = (uint64_t)(group->max - group->min) + 1;
    uint64_t bottom = span * turn / turns;
    uint64_t top = (span * (turn + 1) - 1) / turns;
    draw_source draws = draws_from_seed(seed);
    bool exact = (turns - turn) % 2 == 1;
    uint64_t step = exact ? top : bottom + draws_next(&draws, top - bottom);
    return (case_recipe){&group->families[family], group->min + (int)step, exact,
                         draws_next(&draws, UINT64_MAX)};
}

void limit_plan_case(const case_mix *mix, uint64_t index, test_case *chosen) {
    uint64_t seed = seed_for(mix->seed, index);
    spar_limit_group group;
    for (int position = 0; group_at(mix->tested, position, &group); position++) {
        uint64_t valid = (uint64_t)group.cases;
        if (index < length_of(&group)) {
            chosen->form = index < valid ? CASE_GENERATED : CASE_DAMAGED;
            chosen->recipe = index < valid ? recipe_in(&group, index, valid, seed)
                                           : recipe_in(&group, index - valid,
                                                       (uint64_t)group.nearly_valid, seed);
            return;
        }
        index -= length_of(&group);
    }
}
