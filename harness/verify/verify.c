/* The search goes in rounds. One that dies counts for nothing: its culprit is retired and the round
 * is run again, so the digest is still that of every case. */
#include "verify/verify.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/units.h"
#include "verify/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double ROUND_SECONDS = 2; /* bounds the work that a crash undoes */
static const double SHRINK_SECONDS = 10;
static const double DEAL_SECONDS = 0.5, SHORTEST_DEAL_SECONDS = 0.03;
/* What a solver may spend on batches of one case's copies: in a replay, and among many cases. */
static const double REPLAY_SPARE_SECONDS = 1, SPARE_SECONDS = 0.02;
/* The least set gets this much work even where few threads, or a short share, would give less. */
static const double LEAST_WORK_SECONDS = 4;

/* Under --limits one case may take a minute, so a run with a set time waits only so long for it. */
static const double OVERTIME_SECONDS = 2;

static bool is_to_limits(const verify_job *job) {
    return job->source.kind == SOURCE_LIMITS;
}

static double least(double a, double b) {
    return a < b ? a : b;
}

/* The least set is cut short by the work clock, which a busy machine does not advance. */
static bool owes_cases(const search *state, uint64_t next) {
    const verify_job *job = state->job;
    double work = state->worked + state->worked_in_round;
    return next < job->least_cases &&
           (work < job->seconds * job->threads || work < LEAST_WORK_SECONDS);
}

static bool wants_more(const search *state, uint64_t next) {
    return !interrupted() && (clock_seconds() < state->deadline || owes_cases(state, next));
}

/* Under --limits the last few cases take most of the time, so the fraction done says nothing. */
static void report_progress(const search *state, uint64_t cases, uint64_t next) {
    const verify_job *job = state->job;
    double by_time = (clock_seconds() - state->started) / (state->deadline - state->started);
    double by_cases = (double)next / (double)source_length(&job->source);
    double fraction = least(1, by_time > by_cases ? by_time : by_cases);
    if (job->on_progress) {
        job->on_progress(job->listener,
                         state->result->verified->checked.cases + (state->searching ? cases : 0),
                         state->searching && !is_to_limits(job) ? fraction : 0);
    }
}

/* A range that was dealt is always finished, since nobody else will do it. */
static bool keep_going(void *listener, const round_results *so_far, double worked) {
    search *state = listener;
    uint64_t next = atomic_load(&so_far->next);
    state->worked_in_round = worked;
    report_progress(state, atomic_load(&so_far->done), next);
    bool is_timed = state->searching && !state->job->dealer.deal;
    return clock_seconds() < state->round_deadline && (!is_timed || wants_more(state, next));
}

static round_plan plan_round(const search *state, const case_source *source, uint64_t first,
                             uint64_t end) {
    const verify_job *job = state->job;
    round_plan plan = state->plan;
    plan.source = source;
    plan.first = first;
    plan.end = end < state->first_too_large ? end : state->first_too_large;
    if (source->files || is_to_limits(job)) {
        bool is_replay = job->is_replay || (source->files && source->files == job->saved);
        plan.asked.how = EXAMINE_THOROUGH;
        plan.asked.is_replay = true;
        plan.asked.is_deep = is_replay || is_to_limits(job);
        plan.asked.mixes &= is_replay;
        plan.asked.spare_seconds = is_replay ? REPLAY_SPARE_SECONDS : SPARE_SECONDS;
    }
    if (source->kind == SOURCE_LIMITS && first >= job->least_cases) {
        plan.deadline = state->deadline + OVERTIME_SECONDS;
    }
    return plan;
}

static bool run_round(search *state, const case_source *source, uint64_t *next, uint64_t end,
                      failure *error) {
    double began = clock_seconds();
    state->round_deadline = began + ROUND_SECONDS;
    round_plan plan = plan_round(state, source, *next, end);
    round_outcome outcome;
    bool ok = round_run(&plan, &outcome, error);
    bool completed = ok && child_replied(&outcome.ended);
    note_mismatches(state, &plan, outcome.results, completed && state->searching);
    if (completed && state->searching) {
        tally_add(&state->result->verified->checked, &outcome.results->checked);
        sketch_merge(&state->result->verified->inputs, &outcome.results->inputs);
        evidence_merge(&state->sizes, &outcome.results->sizes);
        state->worked += state->worked_in_round;
    }
    state->worked_in_round = 0;
    if (completed) {
        remarks_add(&state->remarks, &outcome.results->remarks);
        state->refused += outcome.results->refused;
        *next = outcome.reached;
    } else if (ok) {
        ok = isolate_death(state, &plan, &outcome, error);
        state->deadline += clock_seconds() - began;
    }
    round_outcome_free(&outcome);
    return ok;
}

static bool run_range(search *state, const case_source *source, uint64_t next, uint64_t end,
                      bool timed, failure *error) {
    do {
        if (!run_round(state, source, &next, end, error)) {
            return false;
        }
    } while (next < end && next < state->first_too_large &&
             (timed ? wants_more(state, next) : !interrupted()));
    if (timed && next < end && next < state->job->least_cases && !interrupted() &&
        !is_to_limits(state->job)) {
        result_leave(state->result, UNCHECKED_BUDGET, NULL,
                     "its cases are slow, so only the first %s of the least set of %s were run",
                     format_count(next).text, format_count(state->job->least_cases).text);
    }
    return true;
}

/* Each deal is about as long in time, whatever this process's speed, and the last ones are short,
 * so that all finish together. */
static bool run_dealt(search *state, failure *error) {
    const case_dealer *dealer = &state->job->dealer;
    uint64_t length = source_length(&state->job->source);
    uint64_t count = (uint64_t)state->plan.threads * (length > 1000 ? 64 : 1);
    uint64_t end = 0;
    do {
        double began = clock_seconds();
        uint64_t first = dealer->deal(dealer->dealer, count);
        if (first >= length) {
            return true;
        }
        end = count < length - first ? first + count : length;
        if (!run_range(state, &state->job->source, first, end, false, error)) {
            return false;
        }
        double rate = (double)count / (clock_seconds() - began);
        double fair_seconds = (double)(length - end) / (2 * dealer->players) / rate;
        double seconds =
            least(least(DEAL_SECONDS, fair_seconds), state->deadline - clock_seconds());
        seconds = seconds > SHORTEST_DEAL_SECONDS ? seconds : SHORTEST_DEAL_SECONDS;
        count = 1 + (uint64_t)least(rate * seconds, 16 * (double)count);
    } while (wants_more(state, end));
    return true;
}

static bool replay_files(search *state, const string_list *files, failure *error) {
    if (!files || files->count == 0) {
        return true;
    }
    case_source source = {SOURCE_SAVED, files->count, .files = files};
    return run_range(state, &source, 0, files->count, false, error);
}

static bool run_search(search *state, failure *error) {
    const verify_job *job = state->job;
    if (!replay_files(state, job->saved, error) || !replay_files(state, job->shipped, error)) {
        return false;
    }
    if (state->refused > 0) {
        result_leave(state->result, UNCHECKED_DOUBT, NULL,
                     "%s saved inputs are not valid, and were skipped",
                     format_count(state->refused).text);
    }
    state->searching = true;
    return job->dealer.deal
               ? run_dealt(state, error)
               : run_range(state, &job->source, 0, source_length(&job->source), true, error);
}

static void describe_limits(const search *state) {
    case_tally *checked = &state->result->verified->checked;
    uint64_t planned = source_length(&state->job->source);
    evidence_describe(&state->sizes, state->job->tested, state->result);
    checked->unreached = planned - checked->cases;
    if (checked->unreached > 0) {
        result_leave(state->result, UNCHECKED_BUDGET, NULL,
                     "%s of the %s cases up to size %s were not reached",
                     format_count(checked->unreached).text, format_count(planned).text,
                     format_count((uint64_t)state->job->tested->sizes.limit).text);
    }
}

static void start_search(search *state, const verify_job *job, problem_result *result) {
    const subject *tested = job->tested;
    culprit_set chosen = job->only ? culprit_bit(culprit_find(tested, job->only)) : UINT64_MAX;
    state->job = job;
    state->result = result;
    state->first_too_large = UINT64_MAX;
    state->started = clock_seconds();
    state->deadline = state->started + job->seconds;
    state->plan = (round_plan){.tested = tested,
                               .threads = job->threads,
                               .asked = {chosen | culprit_bit(CULPRIT_PARSER),
                                         .spare_seconds = SPARE_SECONDS, .mixes = true},
                               .time_limit = job->time_limit,
                               .keep_going = keep_going,
                               .listener = state};
    state->retest = (probe){tested, job->time_limit};
    state->line = (pipeline){tested,
                             job->findings,
                             probe_tester(&state->retest),
                             SHRINK_SECONDS,
                             .ignores_stored = job->is_replay,
                             .result = result};
}

bool verify_subject(const verify_job *job, problem_result *result, failure *error) {
    result->generator_version = job->tested->version;
    result->verified = heap_zeroed(1, sizeof *result->verified);
    search *state = heap_zeroed(1, sizeof *state);
    start_search(state, job, result);
    bool ok = run_search(state, error) || error->status == STATUS_INTERRUPTED;
    result->seconds = clock_seconds() - state->started;
    if (is_to_limits(job)) {
        describe_limits(state);
    }
    list_solvers(state);
    ok &= follow_first_failures(state, ok ? error : &(failure){0});
    result_count_cases(result);
    free(state);
    return ok;
}
