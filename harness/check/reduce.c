/* From the first failure to a small one that can be relied on to fail again. */
#include "base/interrupt.h"
#include "base/machine.h"
#include "check/session.h"
#include "output/progress.h"
#include "shrink/token_shrink.h"

#include <inttypes.h>

static const double DEFAULT_SECONDS = 10;
static const double SMALLER_SEARCH_SHARE = 0.4;
static const double REPEAT_SECONDS = 0.5;
static const double SLOWEST_REPEATED = 1.5;

/* Shrinking heads for the very edge of a limit, where a replay might pass. So a candidate must
 * overshoot by this much. */
static const double LIMIT_MARGIN = 1.25;

/* A small input that takes many times as long as the others did is probably stuck for good. */
static const double HASTY_FACTOR = 4;
static const double SHORTEST_HASTY_LIMIT = 0.05;

enum {
    LARGEST_HASTY_INPUT = 1000,
    FEWEST_REPEATS = 3,
    USUAL_REPEATS = 16,
    FLAKY_REPEATS = 60,
    MOST_TRIES = 40,
};

typedef struct failure_rate {
    uint64_t runs, failures;
} failure_rate;

typedef struct reducer {
    session *check;
    trial best;
    solution strained;    /* the solution, under the limits that a candidate must break */
    double hasty_seconds; /* if not 0, the time limit for small candidates */
    uint64_t tries;       /* a candidate gets this many runs; of several, two must fail */
    const shrink_candidate *candidates;
    size_t count, offered;
    size_t *positions; /* of each trial among the candidates */
    failure *error;
    bool broken;
    uint64_t tried;
    progress line;
} reducer;

typedef struct repetition {
    const session *check;
    const trial *original;
    failure_rate rate;
    double deadline;
} repetition;

static bool next_repeat(void *data, trial *fresh) {
    const repetition *state = data;
    bool flaky = state->rate.failures < state->rate.runs;
    bool is_slow = state->original->wall_seconds > SLOWEST_REPEATED ||
                   state->original->verdict == VERDICT_TIMEOUT;
    trial_repeat(fresh, state->original);
    bool has_time = clock_seconds() < state->deadline + (flaky ? 2 * REPEAT_SECONDS : 0);
    uint64_t wanted = flaky ? FLAKY_REPEATS : USUAL_REPEATS;
    return !is_slow && fresh->number < (has_time ? wanted : FEWEST_REPEATS);
}

static bool examine_repeat(void *data, worker *self, trial *attempt, failure *error) {
    const session *check = ((repetition *)data)->check;
    return jury_judge_once(&check->jury, &check->tested, self, attempt, error);
}

static bool record_repeat(void *data, trial *done) {
    repetition *state = data;
    state->rate.runs++;
    state->rate.failures += done->verdict != VERDICT_OK;
    return false;
}

/* Counts the run that has already failed. */
static bool measure_rate(session *check, const trial *fault, failure_rate *rate, failure *error) {
    repetition state = {check, fault, {1, 1}, clock_seconds() + REPEAT_SECONDS};
    bool ok = pool_run(
        &check->pool, &(pool_job){&state, next_repeat, examine_repeat, record_repeat}, NULL, error);
    *rate = state.rate;
    return ok;
}

static bool next_candidate(void *data, trial *fresh) {
    reducer *state = data;
    while (state->offered < state->count) {
        const spar_text *text = &state->candidates[state->offered++].text;
        if (!seen_has(&state->check->passed, text)) {
            spar_write(&fresh->input, text_string(text), text->length);
            text_add(&fresh->origin, "made while shrinking");
            fresh->settings = state->best.settings;
            state->positions[fresh->number] = state->offered - 1;
            return true;
        }
    }
    return false;
}

/* A candidate that the reference fails on is invalid in a way that the validator missed. */
static bool examine_candidate(void *data, worker *self, trial *attempt, failure *error) {
    const reducer *state = data;
    const jury *judges = &state->check->jury;
    spar_text objection = {0};
    bool ok = jury_validate(judges, self, attempt, &objection, error) &&
              (objection.length || jury_answer(judges, self, attempt, &objection, error));
    text_free(&objection);
    solution tested = state->strained;
    if (state->hasty_seconds > 0 && attempt->input.length <= LARGEST_HASTY_INPUT) {
        tested.limits.seconds = state->hasty_seconds;
    }
    uint64_t needed = state->tries > 1 ? 2 : 1;
    for (uint64_t i = 0; ok && attempt->has_answer && i < state->tries && needed > 0; i++) {
        ok = jury_judge_once(judges, &tested, self, attempt, error);
        needed -= attempt->verdict == state->best.verdict;
    }
    attempt->skipped = needed > 0;
    return ok;
}

static bool record_candidate(void *data, trial *done) {
    reducer *state = data;
    progress_update(&state->line, ++state->tried, 0);
    if (done->skipped) {
        seen_add(&state->check->passed, &done->input, NULL);
    }
    return !done->skipped;
}

static size_t first_failing(void *data, const shrink_candidate *candidates, size_t count,
                            double deadline) {
    reducer *state = data;
    state->candidates = candidates;
    state->count = state->broken ? 0 : count;
    state->offered = 0;
    state->positions = heap_zeroed(count + 1, sizeof *state->positions);
    trial hit = {0};
    pool_job plan = {state, next_candidate, examine_candidate, record_candidate, deadline};
    state->broken |= !pool_run(&state->check->pool, &plan, &hit, state->error);
    size_t position = hit.verdict ? state->positions[hit.number] : count;
    if (hit.verdict) {
        trial_move(&state->best, &hit);
    }
    free(state->positions);
    return position;
}

static bool next_confirmation(void *data, trial *fresh) {
    trial_repeat(fresh, ((repetition *)data)->original);
    return fresh->number == 0;
}

static bool any_trial(void *data, trial *done) {
    (void)data, (void)done;
    return true;
}

/* What broke other limits than the user's is run again, alone, under theirs. */
static bool confirm(session *check, trial *candidate, failure *error) {
    trial rerun = {0};
    pool_job plan = {&(repetition){check, candidate}, next_confirmation, examine_repeat, any_trial};
    bool ok = pool_run(&check->pool, &plan, &rerun, error);
    trial_move(candidate, &rerun);
    return ok;
}

static bool breaks_a_limit(const trial *fault) {
    return fault->verdict == VERDICT_TIMEOUT || fault->verdict == VERDICT_MEMORY_LIMIT;
}

static solution strain(solution tested, const trial *fault) {
    if (fault->verdict == VERDICT_TIMEOUT) {
        tested.limits.seconds *= LIMIT_MARGIN;
    } else if (fault->verdict == VERDICT_MEMORY_LIMIT) {
        tested.limits.memory = (uint64_t)((double)tested.limits.memory * LIMIT_MARGIN);
    }
    return tested;
}

/* Replaces `fault` unless the result does not hold up, in which case `held` is false. */
static bool shrink(reducer *state, double seconds, trial *fault, shrink_outcome *outcome,
                   bool *held) {
    session *check = state->check;
    state->best = (trial){.verdict = fault->verdict, .settings = fault->settings};
    state->line = progress_start("shrinking", "candidates");
    spar_text input = {0};
    spar_write(&input, text_string(&fault->input), fault->input.length);
    shrink_job job = {check->jury.problem,
                      fault->recipe.family ? &fault->recipe : NULL,
                      seconds,
                      16 * check->pool.count,
                      first_failing,
                      state};
    *outcome = job.problem ? shrink_input(&job, &input) : shrink_tokens(&job, &input);
    progress_clear(&state->line);
    text_free(&input);
    bool changed = state->best.has_answer;
    if (changed && !state->broken && breaks_a_limit(fault) && state->tries == 1) {
        state->broken = !confirm(check, &state->best, state->error);
    }
    *held = state->best.verdict == fault->verdict;
    if (changed && *held) {
        text_truncate(&state->best.origin, 0);
        spar_printf(&state->best.origin, "%s, then shrunk", text_string(&fault->origin));
        trial_move(fault, &state->best);
    }
    *outcome = *held && !interrupted() ? *outcome : SHRINK_UNFINISHED;
    trial_free(&state->best);
    return !state->broken;
}

static bool shrink_until(session *check, double deadline, failure_rate rate, trial *fault,
                         shrink_outcome *outcome, failure *error) {
    reducer state = {check, .strained = strain(check->tested, fault), .tries = 1, .error = error};
    if (rate.failures < rate.runs) {
        uint64_t tries = 5 * rate.runs / rate.failures;
        state.tries = tries < MOST_TRIES ? tries : MOST_TRIES;
    }
    double hasty = SHORTEST_HASTY_LIMIT + HASTY_FACTOR * check->quickest_seconds;
    bool held = false;
    bool ok = true;
    if (fault->verdict == VERDICT_TIMEOUT && hasty < check->tested.limits.seconds) {
        state.hasty_seconds = hasty;
        ok = shrink(&state, deadline - clock_seconds(), fault, outcome, &held);
        state.hasty_seconds = 0;
    }
    ok = ok && (held || shrink(&state, deadline - clock_seconds(), fault, outcome, &held));
    *outcome = state.tries > 1 ? SHRINK_UNFINISHED : *outcome;
    return ok;
}

bool reduce_failure(session *check, trial *fault, shrink_outcome *outcome, failure *error) {
    const check_request *request = check->request;
    double seconds = request->shrink_seconds > 0 ? request->shrink_seconds : DEFAULT_SECONDS;
    double deadline = clock_seconds() + seconds;
    bool wanted = !request->input || request->shrink_seconds > 0;
    bool ok = request->input || search_smaller(check, seconds * SMALLER_SEARCH_SHARE, fault, error);
    if (ok && wanted && check->validates_in_full) {
        ok = session_find_reference(check, error);
    }
    bool possible = check->jury.problem || (check->validates_in_full && check->jury.reference.name);
    failure_rate rate = {0};
    *outcome = SHRINK_UNFINISHED;
    ok = ok && measure_rate(check, fault, &rate, error);
    if (ok && wanted && possible) {
        size_t origin_length = fault->origin.length;
        ok = shrink_until(check, deadline, rate, fault, outcome, error) &&
             (fault->origin.length == origin_length || measure_rate(check, fault, &rate, error));
    } else if (wanted && check->jury.generator.name) {
        session_note(check, "this is the smallest failure among more seeds; with --validator, "
                            "spar can shrink it further");
    }
    if (rate.failures < rate.runs) {
        spar_printf(&fault->detail,
                    "%sit fails only sometimes: in %" PRIu64 " of %" PRIu64 " runs on this input "
                    "(%.0f%%)",
                    fault->detail.length ? "\n" : "", rate.failures, rate.runs,
                    100.0 * (double)rate.failures / (double)rate.runs);
    }
    return ok;
}
