/* From the first failure to a small one that can be relied on to fail again. */
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/output/progress.h"
#include "check/session.h"

#include <inttypes.h>
#include <stdio.h>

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
    /* An erratic candidate must fail so often, in runs that would give the original twice as many.
     * One that fails a tenth as often as the original then gets through once in a thousand. */
    ERRATIC_FAILURES = 6,
    MOST_TRIES = 120,
    BATCH_PER_WORKER = 16,
    REPLAY_FAILURES = 20, /* that an erratic replay can expect, so that it all but never has none */
    FRESH_OFFERS = 600,   /* a few seconds' worth of a C program, and all the time of a Java one */
};

typedef struct failure_rate {
    uint64_t runs, failures;
} failure_rate;

/* The pipeline's tester for an outside program. */
typedef struct reducer {
    session *check;
    fault_report *report;
    trial *fault;         /* what was last confirmed */
    failure_rate rate;    /* that of `fault`, once it is known */
    trial best;           /* the last candidate that failed */
    double hasty_seconds; /* if not 0, the time limit for small candidates */
    uint64_t tries;       /* a candidate gets this many runs; see ERRATIC_FAILURES */
    const test_case *candidates;
    size_t count, offered;
    size_t *positions; /* of each trial among the candidates */
    failure error;     /* if the jury has broken down */
    uint64_t tried;
    progress line;
} reducer;

typedef struct repeat_run {
    const session *check;
    const trial *original;
    failure_rate rate;
    double deadline;
} repeat_run;

static bool next_repeat(void *data, trial *fresh) {
    const repeat_run *state = data;
    bool flaky = state->rate.failures < state->rate.runs;
    bool is_slow = state->original->wall_seconds > SLOWEST_REPEATED ||
                   state->original->verdict == VERDICT_TIMEOUT;
    trial_repeat(fresh, state->original);
    bool has_time = clock_seconds() < state->deadline + (flaky ? 2 * REPEAT_SECONDS : 0);
    uint64_t wanted = flaky ? FLAKY_REPEATS : USUAL_REPEATS;
    return !is_slow && fresh->number < (has_time ? wanted : FEWEST_REPEATS);
}

static bool examine_repeat(void *data, worker *self, trial *attempt, failure *error) {
    const session *check = ((repeat_run *)data)->check;
    return jury_judge_once(&check->jury, &check->tested, self, attempt, error);
}

static bool record_repeat(void *data, trial *done) {
    repeat_run *state = data;
    state->rate.runs++;
    state->rate.failures += done->verdict != VERDICT_OK;
    return false;
}

static bool breaks_a_limit(const trial *fault) {
    return fault->verdict == VERDICT_TIMEOUT || fault->verdict == VERDICT_MEMORY_LIMIT;
}

/* The solution, under the limits that a candidate must break. */
static solution strain(const reducer *state, const trial *candidate) {
    solution tested = state->check->tested;
    if (state->hasty_seconds > 0 && candidate->input.length <= LARGEST_HASTY_INPUT) {
        tested.limits.seconds = state->hasty_seconds;
    } else if (state->fault->verdict == VERDICT_TIMEOUT) {
        tested.limits.seconds *= LIMIT_MARGIN;
    } else if (state->fault->verdict == VERDICT_MEMORY_LIMIT) {
        tested.limits.memory = (uint64_t)((double)tested.limits.memory * LIMIT_MARGIN);
    }
    return tested;
}

static bool next_candidate(void *data, trial *fresh) {
    reducer *state = data;
    while (state->offered < state->count) {
        const spar_text *text = &state->candidates[state->offered++].text;
        if (!seen_has(&state->check->passed, text)) {
            spar_write(&fresh->input, text_string(text), text->length);
            text_add(&fresh->origin, "made while shrinking");
            fresh->settings = state->fault->settings;
            fresh->files = state->fault->files;
            fresh->skips_reference = !state->fault->has_answer;
            fresh->patience = state->check->request->format ? session_patience(state->check) : 0;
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
    bool is_fit = objection.length == 0 && !attempt->outgrew_reference;
    text_free(&objection);
    solution tested = strain(state, attempt);
    uint64_t needed = state->tries > 1 ? ERRATIC_FAILURES : 1;
    for (uint64_t i = 0; ok && is_fit && i < state->tries && needed > 0; i++) {
        ok = jury_judge_once(judges, &tested, self, attempt, error);
        needed -= attempt->verdict == state->fault->verdict;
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

/* What was found is kept even if the jury breaks down while it is being shrunk. */
static void note_breakdown(reducer *state, const failure *cause) {
    if (state->error.status == STATUS_OK && cause->status != STATUS_INTERRUPTED) {
        result_note(state->check->result, "shrinking stopped early: %s", cause->message);
    }
    state->error = *cause;
    state->report->found.is_erratic = true;
}

static void run_trials(reducer *state, const pool_job *plan, trial *hit) {
    failure cause;
    if (state->error.status == STATUS_OK && !pool_run(&state->check->pool, plan, hit, &cause)) {
        note_breakdown(state, &cause);
    }
}

static size_t first_failing(void *data, const test_case *candidates, size_t count,
                            double deadline) {
    reducer *state = data;
    state->candidates = candidates;
    state->count = count;
    state->offered = 0;
    state->positions = heap_zeroed(count + 1, sizeof *state->positions);
    trial hit = {0};
    pool_job plan = {state,
                     next_candidate,
                     examine_candidate,
                     record_candidate,
                     deadline,
                     .starts_warm = !breaks_a_limit(state->fault) && state->tries == 1};
    run_trials(state, &plan, &hit);
    size_t position = hit.verdict ? state->positions[hit.number] : count;
    if (hit.verdict) {
        trial_move(&state->best, &hit);
    }
    free(state->positions);
    return position;
}

static bool next_confirmation(void *data, trial *fresh) {
    trial_repeat(fresh, ((repeat_run *)data)->original);
    return fresh->number == 0;
}

static bool any_trial(void *data, trial *done) {
    (void)data, (void)done;
    return true;
}

/* Counts the run that has already failed. */
static void measure_rate(reducer *state) {
    repeat_run repeats = {state->check, state->fault, {1, 1}, clock_seconds() + REPEAT_SECONDS};
    run_trials(state, &(pool_job){&repeats, next_repeat, examine_repeat, record_repeat}, NULL);
    state->rate = repeats.rate;
    fault_report *report = state->report;
    if (state->rate.failures < state->rate.runs) {
        snprintf(report->replay_options, sizeof report->replay_options, " --repeat %" PRIu64,
                 REPLAY_FAILURES * state->rate.runs / state->rate.failures);
        report->line.findings.replay_options = report->replay_options;
    }
}

static void choose_tries(reducer *state) {
    failure_rate rate = state->rate;
    uint64_t tries =
        rate.failures < rate.runs ? (2 * ERRATIC_FAILURES + 2) * rate.runs / rate.failures : 1;
    state->tries = tries < MOST_TRIES ? tries : MOST_TRIES;
    state->report->found.is_erratic |= state->tries > 1;
}

/* What broke other limits than the user's is run again, alone, under theirs. */
static bool adopt_best(reducer *state) {
    trial *best = &state->best;
    if (breaks_a_limit(best) && state->tries == 1) {
        trial rerun = {0};
        repeat_run once = {state->check, best};
        run_trials(state, &(pool_job){&once, next_confirmation, examine_repeat, any_trial}, &rerun);
        trial_move(best, &rerun);
    }
    if (best->verdict != state->fault->verdict) {
        return false;
    }
    text_truncate(&best->origin, 0);
    spar_printf(&best->origin, "%s, then shrunk", text_string(&state->fault->origin));
    trial_move(state->fault, best);
    measure_rate(state);
    return true;
}

static void describe_rate(failure_rate rate, spar_text *detail) {
    if (rate.failures < rate.runs) {
        spar_printf(detail,
                    "%sit fails only sometimes: in %" PRIu64 " of %" PRIu64
                    " runs on this input (%.0f%%)",
                    detail->length ? "\n" : "", rate.failures, rate.runs,
                    100.0 * (double)rate.failures / (double)rate.runs);
    }
}

/* The pipeline asks about the fault, which has failed already, or about the last candidate. */
static bool confirm(void *data, const test_case *input, finding *found, bool hasty) {
    reducer *state = data;
    const session *check = state->check;
    progress_clear(&state->line);
    double hasty_seconds = SHORTEST_HASTY_LIMIT + HASTY_FACTOR * check->quickest_seconds;
    state->hasty_seconds =
        hasty && hasty_seconds < check->tested.limits.seconds ? hasty_seconds : 0;
    if (state->rate.runs == 0) {
        measure_rate(state);
        choose_tries(state);
    } else if (!text_equal(&input->text, &state->fault->input) && !adopt_best(state)) {
        return false;
    }
    size_t length = state->fault->detail.length;
    describe_rate(state->rate, &state->fault->detail);
    describe_fault(check, state->fault, found);
    text_truncate(&state->fault->detail, length);
    return true;
}

/* Whether there is a way to tell a smaller input that is valid, and to find its answer. */
static bool prepare_shrinking(reducer *state) {
    session *check = state->check;
    failure cause;
    if (check->validates_in_full && !session_find_reference(check, &cause)) {
        note_breakdown(state, &cause);
        return false;
    }
    bool possible =
        check->jury.tested.read ||
        (check->validates_in_full && (check->jury.reference.name || !check->package.folder));
    if (!possible && check->jury.generators.count > 0) {
        result_note(check->result, "this is the smallest failure among more seeds; with "
                                   "--input-format or --validator, spar can shrink it further");
    }
    return possible;
}

bool reduce_and_report(session *check, trial *fault, failure *error) {
    const check_request *request = check->request;
    double seconds = request->shrink_seconds > 0 ? request->shrink_seconds : DEFAULT_SECONDS;
    double deadline = clock_seconds() + seconds;
    fault_report report;
    fault_report_open(&report, check, &check->tested, fault);
    reducer state = {check, &report, fault, .line = progress_start("shrinking", "candidates")};
    failure cause;
    bool climbs = fault->verdict == VERDICT_TIMEOUT && fault->is_large;
    if (!request->input &&
        !(climbs ? search_upwards(check, seconds, fault, &cause)
                 : search_smaller(check, seconds * SMALLER_SEARCH_SHARE, fault, &cause))) {
        note_breakdown(&state, &cause);
    }
    fault_report_set(&report, check, fault);
    bool wanted =
        (!request->input || request->shrink_seconds > 0) && state.error.status == STATUS_OK;
    report.line.shrink_seconds =
        wanted && prepare_shrinking(&state) ? deadline - clock_seconds() : 0;
    report.line.edits = check->jury.tested.read ? EDIT_NOTHING : EDIT_TOKENS;
    report.line.retest = (tester){&state, confirm, first_failing,
                                  BATCH_PER_WORKER * check->pool.count, FRESH_OFFERS};
    bool saved = pipeline_follow(&report.line, &report.found, error);
    progress_clear(&state.line);
    trial_free(&state.best);
    return fault_report_close(&report, check, error) && saved;
}
