/* Guesses that edit the text itself, and know nothing of its format. */
#include "faults/shrink/proposer.h"

#include <stdlib.h>
#include <string.h>

/* A move's number is made of fields, so that counting up runs through the inner ones first. Scales
 * and places are stored as ranks, which rise as they fall. */
enum {
    EDIT_BITS = 16,
    PLACE_BITS = 36,
    PASS_BITS = 5,
    PASS_SHIFT = EDIT_BITS + PLACE_BITS,
    SCALE_SHIFT = PASS_SHIFT + PASS_BITS,
    LAST_RANK = PLACE_BITS, /* that of the scale 1 */
};

static uint64_t field(uint64_t move, int shift, int bits) {
    return move >> shift & (((uint64_t)1 << bits) - 1);
}

/* The first move with a greater value in the field at `shift`. */
static uint64_t next_in(uint64_t move, int shift) {
    return ((move >> shift) + 1) << shift;
}

/* The scale that the move names, once it is below the text's length; 0 after the last. */
static size_t settle_scale(uint64_t *move, size_t length) {
    while (*move >> SCALE_SHIFT < LAST_RANK &&
           (size_t)1 << (LAST_RANK - (*move >> SCALE_SHIFT)) >= length) {
        *move = next_in(*move, SCALE_SHIFT);
    }
    return *move >> SCALE_SHIFT <= LAST_RANK ? (size_t)1 << (LAST_RANK - (*move >> SCALE_SHIFT))
                                             : 0;
}

/* Places run from the end backwards, so that a cut does not move those still to come. */
static size_t settle_place(uint64_t *move, size_t count) {
    const uint64_t last = ((uint64_t)1 << PLACE_BITS) - 1;
    uint64_t place = last - field(*move, EDIT_BITS, PLACE_BITS);
    if (place >= count) {
        place = count - 1;
        *move = *move >> PASS_SHIFT << PASS_SHIFT | (last - place) << EDIT_BITS;
    }
    return place;
}

/* Leaves the loop's own step to reach the next value of the field. */
static proposed skip(uint64_t *move, int shift) {
    *move = next_in(*move, shift) - 1;
    return PROPOSED_NOTHING;
}

/* Every kind of cut gets its turn at a scale before any gets a finer one. */
static proposed propose_token_edit(proposal *state, uint64_t *move) {
    const spar_text *text = &state->best->text;
    if (!state->sheet.lines) {
        state->sheet = sheet_read(text_string(text), text->length);
    }
    size_t scale = settle_scale(move, text->length);
    if (scale == 0) {
        return PROPOSALS_ENDED;
    }
    const token_pass *pass = &token_passes[field(*move, PASS_SHIFT, PASS_BITS)];
    if (!pass->propose) {
        return skip(move, SCALE_SHIFT);
    }
    size_t places = pass->by_line ? state->sheet.line_count : state->sheet.token_count;
    if (places == 0 || (scale > 1 && !pass->has_scale)) {
        return skip(move, PASS_SHIFT);
    }
    size_t place = settle_place(move, places);
    if (state->edits_place != *move >> EDIT_BITS) {
        state->edits_place = *move >> EDIT_BITS;
        free(state->edits.items);
        state->edits = (edit_list){0};
        pass->propose(&state->sheet, place, scale, &state->edits);
    }
    size_t edit = field(*move, 0, EDIT_BITS);
    if (edit >= state->edits.count) {
        return skip(move, EDIT_BITS);
    }
    sheet_write(&state->sheet, &state->edits.items[edit], &state->made.text);
    return PROPOSED;
}

const proposer by_tokens = {propose_token_edit, .group_bits = (1 << EDIT_BITS) - 1};

enum {
    BYTES_CUT,
    BYTES_FILLED,
    BYTE_PASSES
};

/* Cuts out a block, or overwrites it with the plainest byte. */
static proposed propose_byte_edit(proposal *state, uint64_t *move) {
    const spar_text *text = &state->best->text;
    size_t width = text->length > 0 ? settle_scale(move, text->length) : 0;
    if (width == 0) {
        return PROPOSALS_ENDED;
    }
    uint64_t pass = field(*move, PASS_SHIFT, PASS_BITS);
    if (pass >= BYTE_PASSES) {
        return skip(move, SCALE_SHIFT);
    }
    size_t at = width * settle_place(move, (text->length + width - 1) / width);
    if (field(*move, 0, EDIT_BITS) > 0) {
        return skip(move, EDIT_BITS);
    }
    width = width < text->length - at ? width : text->length - at;
    spar_text *edited = &state->made.text;
    spar_write(edited, text->data, at);
    if (pass == BYTES_FILLED) {
        memset(text_extend(edited, width), state->best->form == CASE_DRAWS ? 0 : '0', width);
    }
    spar_write(edited, text->data + at + width, text->length - at - width);
    return PROPOSED;
}

const proposer by_bytes = {propose_byte_edit};

enum {
    LONGEST_FOR_SPANS = 64 /* bytes, which have some two thousand spans */
};

/* Blocks miss a part that must go whole and lies at an odd place, such as one member of a list. So
 * every span of a short text is cut, the widest first. */
static proposed propose_span_cut(proposal *state, uint64_t *move) {
    const spar_text *text = &state->best->text;
    uint64_t rank = *move / LONGEST_FOR_SPANS;
    if (text->length > LONGEST_FOR_SPANS || rank + 1 >= LONGEST_FOR_SPANS) {
        return PROPOSALS_ENDED;
    }
    size_t width = LONGEST_FOR_SPANS - rank;
    size_t at = *move % LONGEST_FOR_SPANS;
    if (at + width > text->length) {
        *move = (rank + 1) * LONGEST_FOR_SPANS - 1;
        return PROPOSED_NOTHING;
    }
    spar_write(&state->made.text, text->data, at);
    spar_write(&state->made.text, text->data + at + width, text->length - at - width);
    return PROPOSED;
}

const proposer by_spans = {propose_span_cut};

enum {
    LONGEST_FOR_COUNTS = 256,
    COUNTED_STARTS = 4, /* a wide count, or a type, may stand between a count and what it counts */
    WIDTH_RANKS = 16,
};

/* Cuts `width` bytes from `start` on, and takes `less` off the count before them. */
static proposed cut_counted(proposal *state, size_t count_at, size_t start, size_t width,
                            size_t less) {
    const spar_text *text = &state->best->text;
    uint8_t count = (uint8_t)text->data[count_at];
    if (width == 0 || less > count || start + width > text->length) {
        return PROPOSED_NOTHING;
    }
    spar_write(&state->made.text, text->data, start);
    spar_write(&state->made.text, text->data + start + width, text->length - start - width);
    state->made.text.data[count_at] = (char)(count - less);
    return PROPOSED;
}

/* Any byte may count what follows it, and then neither can shrink alone. It may count bytes, of
 * which all, half and so on are cut; or records, of which one of each width is. */
static proposed propose_count_cut(proposal *state, uint64_t *move) {
    const spar_text *text = &state->best->text;
    size_t rank = *move % WIDTH_RANKS;
    size_t counts_records = *move / WIDTH_RANKS % 2;
    size_t gap = *move / WIDTH_RANKS / 2 % COUNTED_STARTS;
    size_t at = *move / WIDTH_RANKS / 2 / COUNTED_STARTS;
    if (text->length > LONGEST_FOR_COUNTS || at >= text->length) {
        return PROPOSALS_ENDED;
    }
    size_t width = counts_records ? WIDTH_RANKS - rank : (size_t)(uint8_t)text->data[at] >> rank;
    return cut_counted(state, at, at + 1 + gap, width, counts_records ? 1 : width);
}

const proposer by_counts = {propose_count_cut};
