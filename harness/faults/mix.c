#include "faults/mix.h"

#include "base/hash/hash.h"

/* The periods are prime, so that no shard gets more than its share of the costly cases. */
enum {
    SMALL_SPAN = 7,        /* most cases are within this of the smallest size */
    EARLY_SPACING = 17,    /* at first, one case in so many is an extreme, family by family */
    LARGEST_EVERY = 65521, /* from then on */
    SMALLEST_EVERY = 1021,
};

case_mix case_mix_for(const subject *tested, uint64_t seed, bool stretch) {
    case_mix mix = {tested, hash_string(tested->name, seed), tested->sizes, .size = -1};
    mix.sizes.stretch = stretch ? mix.sizes.stretch : mix.sizes.max;
    return mix;
}

uint64_t case_mix_length(const case_mix *mix) {
    if (!mix->sizes.one_each) {
        return UINT64_MAX;
    }
    return mix->size >= 0 ? 1 : (uint64_t)(mix->sizes.stretch - mix->sizes.min) + 1;
}

static int draw_between(draw_source *draws, int64_t low, int64_t high) {
    return (int)(low + (int64_t)draws_next(draws, (uint64_t)(high - low)));
}

/* Each doubling of the size is a quarter as likely, so where cost is quadratic every octave of
 * sizes gets about the same time. */
static int usual_size(const spar_sizes *sizes, draw_source *draws) {
    int64_t low = sizes->min;
    int64_t high = low + SMALL_SPAN;
    while (high < sizes->max && draws_next(draws, 3) == 0) {
        low = high + 1;
        high *= 2;
    }
    high = high < sizes->max ? high : sizes->max;
    /* The larger of two draws: there are only so many of the very smallest inputs. */
    int first = draw_between(draws, low, high);
    int second = low == sizes->min ? draw_between(draws, low, high) : first;
    return first > second ? first : second;
}

/* The smallest of three draws, since cost may grow very fast out here. */
static int stretched_size(const spar_sizes *sizes, draw_source *draws) {
    int size = sizes->stretch;
    for (int i = 0; i < 3; i++) {
        int drawn = draw_between(draws, sizes->max + 1, sizes->stretch);
        size = drawn < size ? drawn : size;
    }
    return size;
}

static bool is_stretched(const spar_sizes *sizes, uint64_t index) {
    uint64_t period = sizes->stretch_every > 0 ? (uint64_t)sizes->stretch_every : LARGEST_EVERY;
    return sizes->stretch > sizes->max && index % period == 2 * EARLY_SPACING % period;
}

static void choose_size(const case_mix *mix, uint64_t index, draw_source *draws,
                        case_recipe *recipe) {
    const spar_sizes *sizes = &mix->sizes;
    uint64_t turn = index / EARLY_SPACING;
    uint64_t phase = index % EARLY_SPACING;
    if (turn < mix->tested->family_count && phase <= 1) {
        recipe->family = &mix->tested->families[turn];
        recipe->size = phase ? sizes->max : sizes->min;
        recipe->exact = true;
    } else if (is_stretched(sizes, index)) {
        recipe->size = stretched_size(sizes, draws);
    } else if (index % LARGEST_EVERY == 0 || index % SMALLEST_EVERY == 0) {
        recipe->size = index % LARGEST_EVERY == 0 ? sizes->max : sizes->min;
        recipe->exact = true;
    } else {
        recipe->size = usual_size(sizes, draws);
    }
}

case_recipe case_mix_recipe(const case_mix *mix, uint64_t index) {
    draw_source draws = draws_from_seed(seed_for(mix->seed, index));
    case_recipe recipe = {
        .family = &mix->tested->families[draws_next(&draws, mix->tested->family_count - 1)]};
    recipe.seed = draws_next(&draws, UINT64_MAX);
    if (mix->size >= 0) {
        recipe.size = mix->size;
        recipe.exact = true;
    } else if (mix->sizes.one_each) {
        recipe.size = mix->sizes.min + (int)(index % case_mix_length(mix));
    } else {
        choose_size(mix, index, &draws, &recipe);
    }
    size_t combinations = mix->tested->combinations.count;
    recipe.combination = combinations ? index % combinations + 1 : 0;
    recipe.family = mix->family ? mix->family : recipe.family;
    return recipe;
}
