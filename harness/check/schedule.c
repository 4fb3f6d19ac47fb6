#include "check/schedule.h"

#include "base/files.h"
#include "base/hash.h"
#include "check/jury.h"
#include "judge/words.h"
#include "problem/cases.h"
#include "problem/problem.h"
#include "read/input.h"

#include <string.h>

enum {
    FIRST_LARGE_AFTER = 8, /* small cases; then one after each, until every family has had one */
    LARGE_EVERY = 500,     /* from then on */
    ENUMERATED_EVERY = 5,
    MEDIUM_EVERY = 7,
    SMALL_SPAN = 7,            /* a small case is within this of the smallest size */
    LARGEST_MEDIUM = 160,      /* past two machine words */
    LARGEST_KNOWN_INPUT = 512, /* bytes */
    MOST_REPEATS = 20000,      /* in a row, before the inputs are taken to be used up */
};

struct known_input {
    spar_text text;
    char *name;
    uint64_t measure;
};

uint64_t schedule_measure(schedule *order, const spar_text *input) {
    parse_error ignored;
    const void *parsed = input_parse(order->problem, text_string(input), input->length,
                                     READ_TOLERANT, &order->context, &ignored);
    uint64_t measure = parsed ? input_measure(order->problem, parsed, input) : UINT64_MAX;
    context_clear(&order->context);
    return measure;
}

static void add_known(schedule *order, spar_text text, const char *name) {
    if (text.length > LARGEST_KNOWN_INPUT ||
        !jury_lay_out(order->problem, &text, name, &order->context, &(failure){0})) {
        text_free(&text);
        return;
    }
    order->known = heap_grow(order->known, order->known_count, sizeof *order->known);
    order->known[order->known_count++] =
        (known_input){text, heap_copy(name), schedule_measure(order, &text)};
}

static int compare_known(const void *first, const void *second) {
    const known_input *a = first;
    const known_input *b = second;
    if (a->measure != b->measure) {
        return a->measure < b->measure ? -1 : 1;
    }
    return strcmp(text_string(&a->text), text_string(&b->text));
}

void schedule_start(schedule *order, const spar_problem *problem, uint64_t seed,
                    const char *corpus) {
    *order = (schedule){problem, hash_string(problem->name, seed)};
    if (problem_sizes(problem).one_each) {
        return;
    }
    string_list paths = {0};
    failure ignored;
    if (corpus) {
        folder_find(corpus, ".in", &paths, &ignored);
    }
    for (size_t i = 0; i < paths.count; i++) {
        spar_text text = {0};
        file_read(paths.items[i], &text, &ignored);
        add_known(order, text, path_name(paths.items[i]));
    }
    for (const char *const *sample = problem->samples; sample && *sample; sample++) {
        spar_text text = {0};
        text_add(&text, *sample);
        add_known(order, text, "sample");
    }
    string_list_free(&paths);
    if (order->known) {
        qsort(order->known, order->known_count, sizeof *order->known, compare_known);
    }
}

static void generate(schedule *order, const case_recipe *recipe, trial *fresh) {
    input_print(order->problem, case_generate(recipe, &order->context), &fresh->input);
    fresh->recipe = *recipe;
    spar_printf(&fresh->origin, "family %s at size %d", recipe->family->name, recipe->size);
}

static case_recipe recipe_at(const schedule *order, uint64_t turn, uint64_t lane) {
    return (case_recipe){&order->problem->families[turn % family_count(order->problem)],
                         .seed = seed_for(order->seed + lane, turn)};
}

/* Later rounds alternate with thin and uneven shapes. */
static void generate_large(schedule *order, trial *fresh) {
    uint64_t turn = order->large_turns++;
    case_recipe recipe = recipe_at(order, turn, 1);
    recipe.size = problem_sizes(order->problem).max;
    recipe.exact = turn / family_count(order->problem) % 2 == 0;
    generate(order, &recipe, fresh);
    fresh->is_large = true;
}

static void generate_small(schedule *order, trial *fresh) {
    spar_sizes sizes = problem_sizes(order->problem);
    uint64_t turn = order->generated++;
    case_recipe recipe = recipe_at(order, turn, 0);
    draw_source draws = draws_from_seed(~recipe.seed);
    uint64_t room = (uint64_t)(sizes.max - sizes.min);
    uint64_t span = SMALL_SPAN;
    if (draws_next(&draws, MEDIUM_EVERY - 1) == 0) {
        span = (uint64_t)LARGEST_MEDIUM >> draws_next(&draws, 3);
    }
    /* The larger of two draws: there are only so many of the very smallest inputs. */
    uint64_t first = draws_next(&draws, span < room ? span : room);
    uint64_t second = draws_next(&draws, span < room ? span : room);
    recipe.size = sizes.min + (int)(first > second ? first : second);
    recipe.exact = turn == 0 || draws_next(&draws, 3) == 0;
    recipe.size = turn == 0 ? sizes.min : recipe.size;
    generate(order, &recipe, fresh);
}

static bool enumerate(schedule *order, trial *fresh) {
    const spar_problem *problem = order->problem;
    const void *input = NULL;
    while (!input && problem->enumerate && order->enumerated < problem->enumeration_length()) {
        context_clear(&order->context);
        input = problem->enumerate(order->enumerated++, &order->context);
    }
    if (input) {
        input_print(problem, input, &fresh->input);
        text_add(&fresh->origin, "the list of all small inputs");
    }
    return input != NULL;
}

static void next_small(schedule *order, trial *fresh) {
    if (order->known_used < order->known_count) {
        const known_input *known = &order->known[order->known_used++];
        spar_write(&fresh->input, text_string(&known->text), known->text.length);
        spar_printf(&fresh->origin, "known input %s", known->name);
    } else if (order->small_turns++ % ENUMERATED_EVERY != 0 || !enumerate(order, fresh)) {
        generate_small(order, fresh);
    }
}

static bool next_of_each_size(schedule *order, trial *fresh) {
    spar_sizes sizes = problem_sizes(order->problem);
    if (order->generated > (uint64_t)(sizes.max - sizes.min)) {
        return false;
    }
    case_recipe recipe = recipe_at(order, order->generated, 0);
    recipe.size = sizes.min + (int)order->generated++;
    recipe.exact = true;
    generate(order, &recipe, fresh);
    context_clear(&order->context);
    return true;
}

static bool large_is_due(const schedule *order) {
    uint64_t families = family_count(order->problem);
    uint64_t turn = order->large_turns;
    uint64_t wait = turn < families ? turn : families + (turn - families + 1) * LARGE_EVERY;
    return order->small_issued >= FIRST_LARGE_AFTER + wait;
}

bool schedule_next(schedule *order, bool allow_large, trial *fresh) {
    if (problem_sizes(order->problem).one_each) {
        return next_of_each_size(order, fresh);
    }
    for (int repeats = 0; repeats < MOST_REPEATS; repeats++) {
        text_truncate(&fresh->input, 0);
        text_truncate(&fresh->origin, 0);
        fresh->is_large = false;
        fresh->recipe = (case_recipe){0};
        if (allow_large && large_is_due(order)) {
            generate_large(order, fresh);
        } else {
            next_small(order, fresh);
        }
        context_clear(&order->context);
        if (seen_add(&order->seen, &fresh->input, NULL)) {
            order->small_issued += !fresh->is_large;
            return true;
        }
    }
    return false;
}

void schedule_free(schedule *order) {
    for (size_t i = 0; i < order->known_count; i++) {
        text_free(&order->known[i].text);
        free(order->known[i].name);
    }
    free(order->known);
    seen_free(&order->seen);
    context_free(&order->context);
}
