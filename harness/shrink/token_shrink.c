#include "shrink/token_shrink.h"

#include "base/heap.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/seen.h"
#include "shrink/token_moves.h"

#include <string.h>

enum {
    MOST_BATCH_BYTES = 1 << 22
};

typedef struct shrinker {
    const shrink_job *job;
    double deadline;
    spar_text *best;
    token_sheet sheet;
    seen_set refused;
    shrink_candidate *batch;
    size_t *places; /* where each of the batch came from */
    size_t count, bytes;
    size_t winning_place;
    bool improved;
} shrinker;

static bool has_time(const shrinker *state) {
    return clock_seconds() < state->deadline && !interrupted();
}

static bool is_smaller(const spar_text *a, const spar_text *b) {
    return a->length != b->length ? a->length < b->length
                                  : memcmp(text_string(a), text_string(b), a->length) < 0;
}

/* True if one of the batch has become the best. */
static bool flush(shrinker *state) {
    const shrink_job *job = state->job;
    size_t count = state->count;
    size_t winner =
        count ? job->first_failing(job->judge, state->batch, count, state->deadline) : 0;
    for (size_t i = 0; i < count; i++) {
        spar_text *text = &state->batch[i].text;
        if (i == winner) {
            sheet_free(&state->sheet);
            text_free(state->best);
            *state->best = *text;
            *text = (spar_text){0};
            state->sheet = sheet_read(text_string(state->best), state->best->length);
            state->winning_place = state->places[i];
            state->improved = true;
        } else if (i < winner) {
            seen_add(&state->refused, text, NULL);
        }
        text_free(text);
    }
    state->count = state->bytes = 0;
    return winner < count;
}

static bool offer(shrinker *state, const sheet_edit *edit, size_t place) {
    spar_text text = {0};
    sheet_write(&state->sheet, edit, &text);
    bool is_new = is_smaller(&text, state->best) && !seen_has(&state->refused, &text);
    for (size_t i = 0; is_new && i < state->count; i++) {
        is_new = !text_equal(&text, &state->batch[i].text);
    }
    if (!is_new) {
        text_free(&text);
        return false;
    }
    state->places[state->count] = place;
    state->batch[state->count++].text = text;
    state->bytes += text.length;
    return (state->count == state->job->batch || state->bytes > MOST_BATCH_BYTES) && flush(state);
}

static size_t place_count(const shrinker *state, const token_pass *pass) {
    return pass->by_line ? state->sheet.line_count : state->sheet.token_count;
}

/* From the end backwards, so that a cut does not move the places still to come. */
static void run_pass(shrinker *state, const token_pass *pass, size_t scale) {
    for (size_t end = place_count(state, pass); end > 0 && has_time(state);) {
        edit_list edits = {0};
        pass->propose(&state->sheet, --end, scale, &edits);
        bool won = false;
        for (size_t i = 0; i < edits.count && !won && has_time(state); i++) {
            won = offer(state, &edits.items[i], end);
        }
        free(edits.items);
        if (won || (end == 0 && flush(state))) {
            end = state->winning_place + 1;
            end = end < place_count(state, pass) ? end : place_count(state, pass);
        }
    }
}

/* Every kind of cut gets its turn at a scale before any gets a finer one. */
static void run_round(shrinker *state) {
    size_t scale = 1;
    while (2 * scale < state->best->length) {
        scale *= 2;
    }
    for (; scale > 0; scale /= 2) {
        for (const token_pass *pass = token_passes; pass->propose; pass++) {
            if (pass->has_scale || scale == 1) {
                run_pass(state, pass, scale);
            }
        }
    }
}

shrink_outcome shrink_tokens(const shrink_job *job, spar_text *input) {
    shrinker state = {job,
                      clock_seconds() + job->seconds,
                      input,
                      sheet_read(text_string(input), input->length),
                      .batch = heap_zeroed(job->batch, sizeof *state.batch),
                      .places = heap_zeroed(job->batch, sizeof *state.places)};
    do {
        state.improved = false;
        run_round(&state);
    } while (state.improved && has_time(&state));
    for (size_t i = 0; i < state.count; i++) {
        text_free(&state.batch[i].text);
    }
    free(state.batch);
    free(state.places);
    seen_free(&state.refused);
    sheet_free(&state.sheet);
    return has_time(&state) ? SHRINK_MINIMAL : SHRINK_UNFINISHED;
}
