#include "shrink/shrink.h"

#include "base/heap.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "problem/problem.h"
#include "read/input.h"
#include "shrink/shrink_draws.h"

#include <string.h>

enum {
    BATCH_BYTES = 1 << 20,      /* of text, so that large candidates are not made in vain */
    MOVES_PER_CLOCK_CHECK = 64, /* while candidates are small or being skipped */
    MOST_COUNTED = 300000,
    GENERATED_SIZES = 9,
    MOST_GENERATED = 20000,
    MOST_GENERATED_OFFERS = 600,
};

/* Shares of the time that is left. An enumeration is hopeless if it needs so many times that. */
static const double GENERATED_SHARE = 0.7;
static const double HOPELESS_SHARE = 0.2;
static const double HOPELESS_FACTOR = 8;

/* Smaller means earlier in this order. The sum of the bytes favours 0 over 1, and so open cells
 * over walls; with the text itself last, the order is total and shrinking must end. */
typedef struct smallness {
    uint64_t measure, length, byte_sum;
} smallness;

typedef struct shrinker {
    const shrink_job *job;
    double deadline;
    read_mode mode;
    spar_text *text; /* the best so far, with its size, input and draws */
    smallness size;
    const void *input;
    draw_tape tape;
    spar_context held, scratch; /* for that input, and for candidates */
    shrink_candidate *candidates;
    uint64_t *moves;
    size_t count, bytes;
    uint64_t offered, offer_limit;
    double judging_seconds;
} shrinker;

/* Candidate number `move`, or NULL if there is none by that number; `last` ends the series. */
typedef const void *proposer(shrinker *state, uint64_t move, bool *last);

static smallness smallness_of(const spar_problem *problem, const void *input,
                              const spar_text *text) {
    smallness size = {input_measure(problem, input, text), text->length, 0};
    for (size_t i = 0; i < text->length; i++) {
        size.byte_sum += (uint8_t)text->data[i];
    }
    return size;
}

static bool is_smaller(const shrinker *state, const void *input, const spar_text *text) {
    smallness a = smallness_of(state->job->problem, input, text);
    smallness b = state->size;
    if (a.measure != b.measure) {
        return a.measure < b.measure;
    }
    if (a.length != b.length) {
        return a.length < b.length;
    }
    return a.byte_sum != b.byte_sum
               ? a.byte_sum < b.byte_sum
               : memcmp(text_string(text), text_string(state->text), a.length) < 0;
}

static const void *parse_text(const shrinker *state, const spar_text *text, spar_context *context) {
    parse_error ignored;
    return input_parse(state->job->problem, text->data, text->length, state->mode, context,
                       &ignored);
}

static bool adopt_text(shrinker *state) {
    context_clear(&state->held);
    state->input = parse_text(state, state->text, &state->held);
    if (state->input) {
        state->size = smallness_of(state->job->problem, state->input, state->text);
    }
    return state->input != NULL;
}

static bool out_of_time(const shrinker *state) {
    return interrupted() || clock_seconds() >= state->deadline;
}

/* Keeps the proposal as a candidate if it is smaller and valid. */
static void consider(shrinker *state, const void *proposal, uint64_t move, arena_mark mark) {
    shrink_candidate *candidate = &state->candidates[state->count];
    input_print(state->job->problem, proposal, &candidate->text);
    bool smaller = is_smaller(state, proposal, &candidate->text);
    state->bytes += candidate->text.length;
    arena_rewind(&state->scratch.memory, mark);
    candidate->input = smaller ? parse_text(state, &candidate->text, &state->scratch) : NULL;
    if (candidate->input) {
        state->moves[state->count++] = move;
    }
}

/* Fills a batch from `*move` on; false once the series has ended. */
static bool gather(shrinker *state, proposer *propose, uint64_t *move) {
    context_clear(&state->scratch);
    state->count = state->bytes = 0;
    bool last = false;
    while (!last && state->count < state->job->batch && state->bytes < BATCH_BYTES) {
        arena_mark mark = state->scratch.memory.top;
        const void *proposal = propose(state, *move, &last);
        if (proposal) {
            consider(state, proposal, *move, mark);
        }
        if (++*move % MOVES_PER_CLOCK_CHECK == 0 && out_of_time(state)) {
            break;
        }
    }
    return !last;
}

/* Adopts the first candidate from `*move` on that fails, and leaves `*move` at it. */
static bool improve(shrinker *state, proposer *propose, uint64_t *move) {
    const shrink_job *job = state->job;
    for (bool more = true; more && !out_of_time(state);) {
        more = gather(state, propose, move);
        double asked = clock_seconds();
        size_t first = state->count ? job->first_failing(job->judge, state->candidates,
                                                         state->count, state->deadline)
                                    : 0;
        state->judging_seconds += clock_seconds() - asked;
        state->offered += first < state->count ? first + 1 : state->count;
        if (first < state->count) {
            const spar_text *winner = &state->candidates[first].text;
            text_truncate(state->text, 0);
            spar_write(state->text, winner->data, winner->length);
            *move = state->moves[first];
            return adopt_text(state);
        }
    }
    return false;
}

static const void *propose_move(shrinker *state, uint64_t move, bool *last) {
    const void *proposal = state->job->problem->shrink(state->input, move, &state->scratch);
    *last = !proposal;
    return proposal;
}

static const void *propose_draws(shrinker *state, uint64_t move, bool *last) {
    const void *proposal = shrink_draws(state->job->recipe, state->job->problem->sizes.min,
                                        &state->tape, move, &state->scratch, NULL);
    *last = !proposal;
    return proposal;
}

static const void *propose_enumerated(shrinker *state, uint64_t move, bool *last) {
    const spar_problem *problem = state->job->problem;
    *last = move >= problem->enumeration_length();
    const void *proposal = *last ? NULL : problem->enumerate(move, &state->scratch);
    if (proposal && problem->measure && problem->measure(proposal) >= state->size.measure) {
        *last = true;
        return NULL;
    }
    return proposal;
}

/* Fresh inputs of the first few sizes. Only those smaller than the best become candidates. */
static const void *propose_generated(shrinker *state, uint64_t move, bool *last) {
    const spar_problem *problem = state->job->problem;
    spar_sizes sizes = problem_sizes(problem);
    size_t families = family_count(problem);
    *last = move >= MOST_GENERATED || state->offered >= state->offer_limit;
    case_recipe recipe = {&problem->families[move % families],
                          sizes.min + (int)(move / families % GENERATED_SIZES),
                          .seed = seed_for(0, move)};
    const void *proposal =
        *last || recipe.size > sizes.max ? NULL : case_generate(&recipe, &state->scratch);
    /* What is under a third of the size has had its chance among the moves. */
    uint64_t measure = proposal ? problem->measure(proposal) : 0;
    return measure < state->size.measure && 3 * measure >= state->size.measure ? proposal : NULL;
}

static void adopt_draws(shrinker *state, uint64_t move) {
    draw_tape next = {0};
    shrink_draws(state->job->recipe, state->job->problem->sizes.min, &state->tape, move,
                 &state->scratch, &next);
    free(state->tape.values);
    state->tape = next;
}

/* After a success the search goes on from the same move, not from the boldest, which have just been
 * tried; it is over when a whole pass gains nothing. */
static void descend(shrinker *state, proposer *propose) {
    for (bool gained = true; gained;) {
        gained = false;
        uint64_t move = 0;
        for (uint64_t measure = state->size.measure; improve(state, propose, &move);
             gained = true) {
            if (propose == propose_draws) {
                adopt_draws(state, move);
            }
            if (state->size.measure < measure - measure / 4) {
                measure = state->size.measure;
                move = 0; /* it has changed so much that bold moves may work again */
            }
        }
    }
}

static double share_of_time(const shrinker *state, double share) {
    double now = clock_seconds();
    return now + (state->deadline - now) * share;
}

/* A minimal input may be a dead end that no move leads out of, so start again from smaller ones. */
static void search_generated(shrinker *state) {
    double deadline = state->deadline;
    state->deadline = share_of_time(state, GENERATED_SHARE);
    state->offer_limit = state->offered + MOST_GENERATED_OFFERS;
    for (uint64_t move = 0; improve(state, propose_generated, &move); move++) {
        descend(state, propose_move);
        state->offer_limit = state->offered + MOST_GENERATED_OFFERS;
    }
    state->deadline = deadline;
}

/* Whether, at the pace so far, `factor` times the time left would do to judge every input of a
 * smaller measure. */
static bool can_enumerate(shrinker *state, double factor) {
    const spar_problem *problem = state->job->problem;
    double cost = state->judging_seconds / (double)(state->offered + 1);
    double left = (state->deadline - clock_seconds()) * factor;
    bool last = false;
    uint64_t move = 0;
    for (; !last && left > 0 && move < MOST_COUNTED; move++) {
        context_clear(&state->scratch);
        left -= propose_enumerated(state, move, &last) ? cost : 0;
    }
    bool covers_all = move <= problem->enumeration_length();
    return last ? covers_all : cost * (double)(problem->enumeration_length() - move) < left;
}

/* The smallest failure may be no relative of the first, so try all the small inputs; or if that is
 * hopeless, the very smallest. */
static shrink_outcome search_enumeration(shrinker *state) {
    const spar_problem *problem = state->job->problem;
    double deadline = state->deadline;
    if (!can_enumerate(state, HOPELESS_FACTOR)) {
        state->deadline = share_of_time(state, HOPELESS_SHARE);
    }
    uint64_t move = 0;
    bool found = improve(state, propose_enumerated, &move);
    bool passed_its_measure = !out_of_time(state) && move <= problem->enumeration_length();
    state->deadline = deadline;
    if (found && problem->shrink) {
        descend(state, propose_move);
    }
    return found || passed_its_measure ? SHRINK_SMALLEST : SHRINK_MINIMAL;
}

static shrink_outcome search(shrinker *state) {
    const spar_problem *problem = state->job->problem;
    if (problem->shrink) {
        descend(state, propose_move);
    } else if (state->job->recipe) {
        shrink_draws_record(state->job->recipe, &state->tape, &state->scratch);
        descend(state, propose_draws);
    }
    bool minimal = (problem->shrink || state->job->recipe) && !out_of_time(state);
    bool can_generate = problem->shrink && problem->measure && family_count(problem) > 0;
    if (can_generate && !(problem->enumerate && can_enumerate(state, 1))) {
        search_generated(state);
    }
    shrink_outcome outcome = problem->enumerate ? search_enumeration(state) : SHRINK_MINIMAL;
    return minimal || outcome == SHRINK_SMALLEST ? outcome : SHRINK_UNFINISHED;
}

shrink_outcome shrink_input(const shrink_job *job, spar_text *input) {
    shrinker state = {.job = job,
                      .deadline = clock_seconds() + job->seconds,
                      .mode = READ_STRICT,
                      .text = input,
                      .candidates = heap_zeroed(job->batch, sizeof(shrink_candidate)),
                      .moves = heap_zeroed(job->batch, sizeof(uint64_t))};
    if (!adopt_text(&state)) {
        state.mode = READ_TOLERANT;
    }
    shrink_outcome outcome = adopt_text(&state) ? search(&state) : SHRINK_UNFINISHED;
    for (size_t i = 0; i < job->batch; i++) {
        text_free(&state.candidates[i].text);
    }
    free(state.candidates);
    free(state.moves);
    free(state.tape.values);
    context_free(&state.held);
    context_free(&state.scratch);
    return outcome;
}
