#include "shrink/shrink_draws.h"

#include "base/heap.h"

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
    COUNTERS = 4,   /* a count is usually among the first few choices */
    LOWERINGS = 16, /* ways to lower one value */
};

static void start_tape(draw_tape *tape, uint64_t size) {
    tape->values = heap_grow(tape->values, 0, sizeof *tape->values);
    tape->values[0] = size;
    tape->count = 1;
}

void shrink_draws_record(const case_recipe *recipe, draw_tape *tape, spar_context *context) {
    start_tape(tape, (uint64_t)recipe->size);
    draw_source draws = draws_from_seed(recipe->seed);
    draws.recording = tape;
    case_generate_from(recipe, draws, context);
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

const void *shrink_draws(const case_recipe *recipe, int min_size, const draw_tape *tape,
                         uint64_t move, spar_context *context, draw_tape *edited) {
    size_t bytes = tape->count * sizeof *tape->values;
    draw_tape copy = {memcpy(spar_alloc(context, bytes), tape->values, bytes), tape->count};
    if (!lower_value(&copy, 0, 1, &move) && !edit_spans(&copy, &move) &&
        !lower_value(&copy, 1, copy.count - 1, &move)) {
        return NULL;
    }
    case_recipe resized = *recipe;
    resized.size = (int)copy.values[0] > min_size ? (int)copy.values[0] : min_size;
    draw_source draws = draws_from_tape(&(draw_tape){copy.values + 1, copy.count - 1});
    if (edited) {
        start_tape(edited, (uint64_t)resized.size);
        draws.recording = edited;
    }
    const void *input = case_generate_from(&resized, draws, context);
    context->draws = draws_from_seed(0); /* the copy and `edited` do not outlive this call */
    return input;
}
