/* Guesses for a subject that has no moves of its own: edit the generator's choices and generate
 * again, which cannot give an invalid input. Here a tape's first value is the size. */
#include "faults/shrink/proposer.h"

#include <string.h>

/* Each edit works on a span of the choices after the size. */
typedef enum tape_edit {
    DELETE_AND_RESIZE, /* an element goes, and the size that counted it falls by as much */
    DELETE_AND_COUNT,  /* the size falls by one, for an element made of several choices */
    DELETE,
    ZERO,
    EDIT_COUNT,
} tape_edit;

enum {
    COUNTERS = 4,     /* a count is usually among the first few choices */
    LOWERINGS = 16,   /* ways to lower one value */
    SPARE_ZEROS = 64, /* with as many as the tape had values, they follow its end */
};

static void record_best(proposal *state) {
    const test_case *best = state->best;
    draw_tape *tape = &state->best_draws;
    tape->values = heap_grow(NULL, 0, sizeof *tape->values);
    tape->values[tape->count++] = (uint64_t)best->recipe.size;
    case_generate(state->job->tested, &best->recipe, &best->tape, tape, state->context);
}

static void lower_by(uint64_t *value, uint64_t amount) {
    *value -= amount < *value ? amount : *value;
}

static void edit_span(draw_tape *tape, tape_edit edit, size_t counter, size_t first, size_t span) {
    span = span < tape->count - first ? span : tape->count - first;
    if (edit == ZERO) {
        memset(tape->values + first, 0, span * sizeof *tape->values);
        return;
    }
    tape->count -= span;
    memmove(tape->values + first, tape->values + first + span,
            (tape->count - first) * sizeof *tape->values);
    if (edit != DELETE && counter < first) {
        lower_by(&tape->values[counter], edit == DELETE_AND_RESIZE ? span : 1);
    }
}

/* Spans halve down to 4 and are aligned; the last few lengths are tried at every place. */
static bool edit_spans(draw_tape *tape, uint64_t *move) {
    size_t length = tape->count - 1;
    for (size_t span = length; span > 0; span = span > 8 ? span / 2 : span - 1) {
        size_t step = span > 4 ? span : 1;
        uint64_t moves = (length + step - 1) / step * EDIT_COUNT * COUNTERS;
        if (*move < moves) {
            uint64_t variant = *move % ((uint64_t)EDIT_COUNT * COUNTERS);
            size_t first = 1 + *move / ((uint64_t)EDIT_COUNT * COUNTERS) * step;
            tape_edit edit = (tape_edit)(variant / COUNTERS);
            if (edit < DELETE || variant % COUNTERS == 0) {
                edit_span(tape, edit, variant % COUNTERS, first, span);
            }
            return true;
        }
        *move -= moves;
    }
    return false;
}

/* Tries taking off all of a value, then half, a quarter and so on, and last of all one. */
static bool lower_value(draw_tape *tape, size_t first, size_t count, uint64_t *move) {
    if (*move >= count * LOWERINGS) {
        *move -= count * LOWERINGS;
        return false;
    }
    uint64_t *value = &tape->values[first + *move / LOWERINGS];
    uint64_t way = *move % LOWERINGS;
    lower_by(value, way == LOWERINGS - 1 ? 1 : *value >> way);
    return true;
}

static proposed propose_draws(proposal *state, uint64_t *move) {
    const subject *tested = state->job->tested;
    if (state->best_draws.count == 0) {
        record_best(state);
    }
    const draw_tape *tape = &state->best_draws;
    size_t bytes = tape->count * sizeof *tape->values;
    draw_tape copy = {memcpy(spar_alloc(state->context, bytes), tape->values, bytes), tape->count};
    uint64_t left = *move;
    if (!lower_value(&copy, 0, 1, &left) && !edit_spans(&copy, &left) &&
        !lower_value(&copy, 1, copy.count - 1, &left)) {
        return PROPOSALS_ENDED;
    }
    if (copy.count == tape->count && memcmp(copy.values, tape->values, bytes) == 0) {
        return PROPOSED_NOTHING;
    }
    case_recipe *recipe = &state->made.recipe;
    *recipe = state->best->recipe;
    recipe->size =
        (int)copy.values[0] > tested->sizes.min ? (int)copy.values[0] : tested->sizes.min;
    recipe->plain_draws = tape->count + SPARE_ZEROS;
    state->input = case_generate(tested, recipe, &(draw_tape){copy.values + 1, copy.count - 1},
                                 &state->made.tape, state->context);
    return state->input ? PROPOSED : PROPOSED_NOTHING;
}

const proposer by_draws = {propose_draws, .restarts = true};
