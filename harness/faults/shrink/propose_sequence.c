/* Guesses at a shorter sequence of inputs. Each needs a process of its own, so they are few. */
#include "faults/shrink/proposer.h"

/* Writes all but the `width` inputs from `first` on. */
static void write_without(const sequence *list, size_t first, size_t width, spar_text *text) {
    sequence_write_heading(text);
    for (size_t i = 0; i < list->count; i++) {
        if (i < first || i >= first + width) {
            sequence_write_input(text, text_string(&list->inputs[i]), list->inputs[i].length);
        }
    }
}

static void write_with_cut(const sequence *list, size_t which, size_t first, size_t width,
                           spar_text *text) {
    sequence_write_heading(text);
    for (size_t i = 0; i < list->count; i++) {
        spar_text input = {0};
        const spar_text *whole = &list->inputs[i];
        spar_write(&input, text_string(whole), i == which ? first : whole->length);
        if (i == which && first + width < whole->length) {
            spar_write(&input, whole->data + first + width, whole->length - first - width);
        }
        sequence_write_input(text, text_string(&input), input.length);
        text_free(&input);
    }
}

/* The blocks of `total` things are its halves, then its quarters, and so on down to single ones.
 * This finds the one with that `*number`, or else takes their count off the number. */
static bool find_block(size_t total, uint64_t *number, size_t *first, size_t *width) {
    for (*width = total; *width > 0; *width = *width > 1 ? (*width + 1) / 2 : 0) {
        size_t blocks = (total + *width - 1) / *width;
        if (*number < blocks) {
            *first = *number * *width;
            return true;
        }
        *number -= blocks;
    }
    return false;
}

/* The last input is the one that fails, and so stays. */
static proposed propose_shorter_sequence(proposal *state, uint64_t *move) {
    if (!state->inputs.inputs) {
        state->inputs = sequence_read(&state->best->text);
    }
    const sequence *list = &state->inputs;
    uint64_t number = *move;
    size_t first = 0;
    size_t width = 0;
    if (list->count > 0 && find_block(list->count - 1, &number, &first, &width)) {
        size_t left = list->count - 1 - first;
        write_without(list, first, width < left ? width : left, &state->made.text);
        return PROPOSED;
    }
    for (size_t i = 0; i < list->count; i++) {
        if (find_block(list->inputs[i].length, &number, &first, &width)) {
            write_with_cut(list, i, first, width, &state->made.text);
            return PROPOSED;
        }
    }
    return PROPOSALS_ENDED;
}

const proposer by_sequence = {propose_shorter_sequence, .group_bits = UINT64_MAX};
