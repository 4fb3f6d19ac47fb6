#include "faults/shrink/shrink.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "faults/shrink/gather.h"

#include <math.h>

enum {
    FIRST_BATCH = 16, /* after a success, as the next is often near; then batches double */
    MOST_COUNTED = 300000,
    PROPOSERS = 10,
    FRESH_MOVES_PER_OFFER = 32,
};
/* Shares of the time that is left. An enumeration is hopeless if it needs so many times that. */
static const double FRESH_SHARE = 0.7;
static const double HOPELESS_SHARE = 0.2;
static const double HOPELESS_FACTOR = 8;
/* Where few generated inputs are small enough to offer, this much generating in vain is enough. */
static const double FRESH_GATHERING_SECONDS = 0.5;

typedef struct shrinker {
    const shrink_job *job;
    test_case *best;
    uint64_t measure; /* the best's, once a batch has been gathered */
    double deadline;
    candidate_batch batch;
    seen_set passed;
    const proposer *dropped[PROPOSERS]; /* for a callback that keeps failing */
    size_t dropped_count;
    uint64_t offered;
    double gathering_seconds, judging_seconds;
} shrinker;

/* How much of a series may be tried without a success. */
typedef struct patience {
    uint64_t offers, moves;
    double gathering_seconds;
} patience;

static const patience ENDLESS = {UINT64_MAX, UINT64_MAX, INFINITY};

static bool out_of_time(const shrinker *state) {
    return interrupted() || clock_seconds() >= state->deadline;
}

static bool is_dropped(const shrinker *state, const proposer *source) {
    for (size_t i = 0; i < state->dropped_count; i++) {
        if (state->dropped[i] == source) {
            return true;
        }
    }
    return false;
}

static bool fill_batch(shrinker *state, gather_order order) {
    if (is_dropped(state, order.source) || out_of_time(state)) {
        return false;
    }
    order.job = state->job;
    order.best = state->best;
    order.passed = &state->passed;
    order.deadline = state->deadline;
    double started = clock_seconds();
    bool gathered = gather(&order, &state->batch);
    state->gathering_seconds += clock_seconds() - started;
    if (gathered) {
        state->measure = state->batch.best_measure;
    } else if (!out_of_time(state)) {
        state->dropped[state->dropped_count++] = order.source;
    }
    return gathered;
}

/* The position in the batch of the first candidate that fails, or its count. */
static size_t judge_batch(shrinker *state, const proposer *source) {
    const shrink_job *job = state->job;
    const candidate_batch *batch = &state->batch;
    double started = clock_seconds();
    size_t first = batch->count
                       ? job->first_failing(job->judge, batch->cases, batch->count, state->deadline)
                       : 0;
    state->judging_seconds += clock_seconds() - started;
    state->offered += first < batch->count ? first + 1 : batch->count;
    /* An enumeration is long, and never repeats itself. */
    for (size_t i = 0; i < first && source != &by_enumeration && !out_of_time(state); i++) {
        seen_add(&state->passed, &batch->cases[i].text, NULL);
    }
    return first;
}

/* Adopts the first candidate from `*move` on that fails, and leaves `*move` at it. */
static bool improve(shrinker *state, const proposer *source, uint64_t *move, patience limit) {
    const candidate_batch *batch = &state->batch;
    uint64_t offered = state->offered;
    uint64_t first_move = *move;
    double gathered = state->gathering_seconds;
    for (size_t wanted = FIRST_BATCH;; wanted *= wanted < state->job->batch ? 2 : 1) {
        wanted = wanted < state->job->batch ? wanted : state->job->batch;
        if (!fill_batch(state, (gather_order){.source = source, .move = *move, .wanted = wanted})) {
            return false;
        }
        size_t first = judge_batch(state, source);
        if (first < batch->count) {
            case_assign(state->best, &batch->cases[first]);
            state->measure = batch->origins[first].measure;
            *move = batch->origins[first].move;
            return true;
        }
        *move = batch->next;
        if (batch->ended || state->offered - offered >= limit.offers ||
            *move - first_move >= limit.moves ||
            state->gathering_seconds - gathered >= limit.gathering_seconds) {
            return false;
        }
    }
}

/* After a success a pass goes on from the same move, not from the boldest, which have just been
 * tried. True if it gained anything. */
static bool run_pass(shrinker *state, const proposer *source) {
    bool gained = false;
    uint64_t measure = 0; /* when the boldest were last tried */
    for (uint64_t move = 0; improve(state, source, &move, ENDLESS); gained = true) {
        measure = gained ? measure : state->batch.best_measure;
        move &= ~source->group_bits;
        if (source->restarts && state->measure < measure - measure / 4) {
            measure = state->measure;
            move = 0;
        }
    }
    return gained;
}

static bool suits(const shrinker *state, const proposer *source) {
    const shrink_job *job = state->job;
    case_form form = state->best->form;
    if (source == &by_sequence || is_sequence(&state->best->text)) {
        return source == &by_sequence && is_sequence(&state->best->text) &&
               !is_dropped(state, source);
    }
    bool has_own_moves =
        form == CASE_TEXT && job->tested->shrink && !is_dropped(state, &by_own_moves);
    if (is_dropped(state, source) || has_own_moves || source == &by_own_moves) {
        return has_own_moves && source == &by_own_moves;
    }
    if (source == &by_draws) {
        return state->best->recipe.family && form != CASE_DRAWS;
    }
    return source == &by_tokens
               ? job->edits >= EDIT_TOKENS && (form == CASE_TEXT || form == CASE_BYTES)
               : job->edits == EDIT_TOKENS_AND_BYTES && form != CASE_PRINTED;
}

/* Runs passes until none gains anything. True if it had a way to shrink, and time to finish. */
static bool descend(shrinker *state) {
    static const proposer *const local[] = {&by_own_moves, &by_draws,  &by_tokens,  &by_bytes,
                                            &by_spans,     &by_counts, &by_sequence};
    bool has_way = false;
    for (bool gained = true; gained;) {
        gained = has_way = false;
        for (size_t i = 0; i < COUNT_OF(local); i++) {
            while (suits(state, local[i]) && run_pass(state, local[i])) {
                gained |= has_way; /* an earlier proposer may now get further */
            }
            has_way |= suits(state, local[i]);
        }
    }
    return has_way && !out_of_time(state);
}

static double share_of_time(const shrinker *state, double share) {
    double now = clock_seconds();
    return now + (state->deadline - now) * share;
}

/* A minimal input may be a dead end that no move leads out of, so start again from smaller ones.
 * Returns what `minimal` has become. */
static bool search_afresh(shrinker *state, bool minimal) {
    double deadline = state->deadline;
    double fresh_deadline = share_of_time(state, FRESH_SHARE);
    patience limit = {state->job->fresh_offers, FRESH_MOVES_PER_OFFER * state->job->fresh_offers,
                      FRESH_GATHERING_SECONDS};
    for (uint64_t move = 0;; move++) {
        state->deadline = fresh_deadline;
        bool found = improve(state, &by_fresh_inputs, &move, limit);
        state->deadline = deadline;
        if (!found) {
            return minimal;
        }
        minimal = descend(state);
    }
}

/* Whether, at the pace so far, `factor` times the time left would do to judge every input of a
 * smaller measure. */
static bool can_enumerate(shrinker *state, double factor) {
    gather_order counting = {
        .source = &by_enumeration, .wanted = MOST_COUNTED, .only_counts = true};
    if (!fill_batch(state, counting)) {
        return false;
    }
    const candidate_batch *counted = &state->batch;
    uint64_t rest = state->job->tested->enumeration_length - counted->next;
    double inputs = (double)counted->count + (counted->ended ? 0 : (double)rest);
    double each = state->judging_seconds / (double)(state->offered + 1);
    return rest > 0 && inputs * each < (state->deadline - clock_seconds()) * factor;
}

/* The smallest failure may be no relative of the first, so try all the small inputs; or if that is
 * hopeless, the very smallest. True if none of a smaller measure fails. */
static bool search_enumeration(shrinker *state) {
    const subject *tested = state->job->tested;
    double deadline = state->deadline;
    if (!can_enumerate(state, HOPELESS_FACTOR)) {
        state->deadline = share_of_time(state, HOPELESS_SHARE);
    }
    uint64_t move = 0;
    bool found = improve(state, &by_enumeration, &move, ENDLESS);
    bool passed_its_measure = !out_of_time(state) && !is_dropped(state, &by_enumeration) &&
                              move < tested->enumeration_length;
    state->deadline = deadline;
    if (found) {
        descend(state);
    }
    return found || passed_its_measure;
}

static shrink_outcome search(shrinker *state) {
    const subject *tested = state->job->tested;
    case_form form = state->best->form;
    bool minimal = descend(state);
    if (state->job->stored_count > 0 && run_pass(state, &by_stored_findings)) {
        descend(state);
    }
    bool enumerates = form == CASE_TEXT && tested->enumeration_length > 0;
    bool generates = form != CASE_DRAWS && tested->family_count > 0 && state->job->fresh_offers > 0;
    if (generates && !(enumerates && can_enumerate(state, 1))) {
        minimal = search_afresh(state, minimal);
    }
    if (enumerates && search_enumeration(state)) {
        return SHRINK_SMALLEST;
    }
    return minimal ? SHRINK_MINIMAL : SHRINK_UNFINISHED;
}

shrink_outcome shrink_case(const shrink_job *job, test_case *failing) {
    shrinker state = {job, failing, .deadline = clock_seconds() + job->seconds};
    shrink_outcome outcome = search(&state);
    candidate_batch_free(&state.batch);
    seen_free(&state.passed);
    return outcome;
}
