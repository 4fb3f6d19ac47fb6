/* Guesses that are whole inputs: the subject's own, generated ones, and earlier findings. */
#include "faults/shrink/proposer.h"

enum {
    SMALL_SIZES = 9,
    MOST_PLAIN_DRAWS = 2,
    MOST_FRESH_MOVES = 1 << 20,
};

static proposed propose_own_move(proposal *state, uint64_t *move) {
    state->input = subject_shrink(state->job->tested, state->best_input, *move, state->context);
    return state->input ? PROPOSED : PROPOSALS_ENDED;
}

const proposer by_own_moves = {propose_own_move, .restarts = true};

/* The enumeration rises in measure, so it ends where that reaches the best's. */
static proposed propose_enumerated(proposal *state, uint64_t *move) {
    const subject *tested = state->job->tested;
    if (*move >= tested->enumeration_length) {
        return PROPOSALS_ENDED;
    }
    state->input = subject_enumerate(tested, *move, state->context);
    if (!state->input) {
        return PROPOSED_NOTHING;
    }
    bool is_past =
        tested->measure && subject_measure(tested, state->input, NULL) >= state->best_measure;
    return is_past ? PROPOSALS_ENDED : PROPOSED;
}

const proposer by_enumeration = {propose_enumerated};

/* Any size up to `most`, with each doubling as likely as the next. */
static int any_size(const spar_sizes *sizes, uint64_t most, draw_source *draws) {
    most = most < (uint64_t)sizes->max ? most : (uint64_t)sizes->max;
    uint64_t span = most > (uint64_t)sizes->min ? most - (uint64_t)sizes->min : 1;
    uint64_t top = span >> draws_next(draws, (uint64_t)(63 - __builtin_clzll(span)));
    return sizes->min + (int)(top - draws_next(draws, top / 2));
}

/* Half are of the first few sizes. The rest may be long, with their first draws low, since a long
 * thin input can be smaller than a square one of a lesser size. */
static case_recipe fresh_recipe(const proposal *state, uint64_t move) {
    const subject *tested = state->job->tested;
    uint64_t turn = move / 2;
    case_recipe recipe = {&tested->families[turn % tested->family_count],
                          tested->sizes.min + (int)(turn / tested->family_count % SMALL_SIZES),
                          .seed = seed_for(0, turn)};
    if (move % 2 == 1) {
        draw_source draws = draws_from_seed(seed_for(1, turn));
        recipe.size = any_size(&tested->sizes, state->best_measure, &draws);
        recipe.plain_draws = draws_next(&draws, MOST_PLAIN_DRAWS);
    }
    return recipe;
}

static proposed propose_fresh(proposal *state, uint64_t *move) {
    const subject *tested = state->job->tested;
    if (*move >= MOST_FRESH_MOVES) {
        return PROPOSALS_ENDED;
    }
    state->made.recipe = fresh_recipe(state, *move);
    if (state->made.recipe.size > tested->sizes.max) {
        return PROPOSED_NOTHING;
    }
    state->input = case_generate(tested, &state->made.recipe, NULL, NULL, state->context);
    if (!state->input || !state->best_input || !tested->measure) {
        return state->input ? PROPOSED : PROPOSED_NOTHING;
    }
    /* What is under a third of the size has had its chance among the subject's own moves. */
    uint64_t measure = subject_measure(tested, state->input, NULL);
    bool is_tried = tested->shrink && 3 * measure < state->best_measure;
    return measure < state->best_measure && !is_tried ? PROPOSED : PROPOSED_NOTHING;
}

const proposer by_fresh_inputs = {propose_fresh};

static proposed propose_stored(proposal *state, uint64_t *move) {
    if (*move >= state->job->stored_count) {
        return PROPOSALS_ENDED;
    }
    const test_case *stored = &state->job->stored[*move];
    text_assign(&state->made.text, &stored->text);
    return stored->form == state->best->form ? PROPOSED : PROPOSED_NOTHING;
}

const proposer by_stored_findings = {propose_stored};
