/* The search goes in rounds. One that dies counts for nothing: the solver to blame is retired and
 * the round is run again, so the digest is still that of every case. */
#include "verify/search.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/units.h"
#include "problem/problem.h"

#include <math.h>
#include <string.h>

static const double ROUND_SECONDS = 2; /* bounds the work that a crash undoes */
static const double SHRINK_SECONDS = 10;
static const double DEAL_SECONDS = 0.5, SHORTEST_DEAL_SECONDS = 0.03;

static double least(double a, double b) {
    return a < b ? a : b;
}

static void tick(void *listener, uint64_t cases, uint64_t reached) {
    const search *state = listener;
    double by_time = (clock_seconds() - state->started) / (state->deadline - state->started);
    double by_cases = (double)reached / (double)source_length(state->source);
    double fraction = by_time > by_cases ? by_time : by_cases;
    if (state->job->on_progress) {
        state->job->on_progress(state->job->listener,
                                state->totals->checked.cases + (state->searching ? cases : 0),
                                state->searching ? fraction : 0);
    }
}

static void note_mismatches(search *state, const board *shared, bool counted) {
    for (int stage = 0; stage < BLAMED_STAGES; stage++) {
        lead *known = &state->wrong[stage];
        uint64_t count = known->count;
        if (shared->mismatches[stage].count > 0) {
            lead_note_mismatch(known, state->source, stage, &shared->mismatches[stage]);
        }
        known->count = counted ? known->count : count;
    }
}

static bool run_round(search *state, uint64_t *next, uint64_t end, double deadline,
                      failure *error) {
    double began = clock_seconds();
    round_plan plan = state->plan;
    plan.source = state->source;
    plan.first = *next;
    plan.end = end;
    plan.deadline = least(deadline, began + ROUND_SECONDS);
    plan.one_by_one = state->source->files != NULL;
    round_outcome outcome;
    bool ok = round_run(&plan, &outcome, error);
    bool completed = outcome.ending == VERDICT_OK && outcome.board->finished;
    note_mismatches(state, outcome.board, completed && state->searching);
    if (completed) {
        tally_add(&state->totals->checked, &outcome.board->checked);
        sketch_merge(&state->totals->inputs, &outcome.board->inputs);
        state->ran |= outcome.board->ran;
        *next = outcome.reached;
    } else if (ok) {
        ok = search_explain_death(state, &plan, &outcome, error);
        state->deadline += clock_seconds() - began;
    }
    round_outcome_free(&outcome);
    return ok;
}

/* A range that was dealt is always finished, since nobody else will do it. */
static bool run_range(search *state, uint64_t next, uint64_t end, bool timed, failure *error) {
    do {
        if (!run_round(state, &next, end, timed ? state->deadline : INFINITY, error)) {
            return false;
        }
    } while (next < end && !interrupted() && (!timed || clock_seconds() < state->deadline));
    return true;
}

/* Each deal is about as long in time, whatever this process's speed, and the last ones are short,
 * so that all finish together. */
static bool run_dealt(search *state, failure *error) {
    const case_dealer *dealer = &state->job->dealer;
    uint64_t length = source_length(state->source);
    uint64_t count = (uint64_t)state->plan.threads * (length > 1000 ? 64 : 1);
    do {
        double began = clock_seconds();
        uint64_t first = dealer->deal(dealer->dealer, count);
        if (first >= length) {
            return true;
        }
        uint64_t end = count < length - first ? first + count : length;
        if (!run_range(state, first, end, false, error)) {
            return false;
        }
        double rate = (double)count / (clock_seconds() - began);
        double fair_seconds = (double)(length - end) / (2 * dealer->players) / rate;
        double seconds =
            least(least(DEAL_SECONDS, fair_seconds), state->deadline - clock_seconds());
        seconds = seconds > SHORTEST_DEAL_SECONDS ? seconds : SHORTEST_DEAL_SECONDS;
        count = 1 + (uint64_t)least(rate * seconds, 16 * (double)count);
    } while (!interrupted() && clock_seconds() < state->deadline);
    return true;
}

static bool replay_saved(search *state, problem_result *result, failure *error) {
    const string_list *files = state->job->saved;
    case_source saved = {SOURCE_SAVED, state->source->problem, files->count, .files = files};
    state->source = &saved;
    bool ok = run_range(state, 0, files->count, false, error);
    state->source = &state->job->source;
    uint64_t replayed = state->totals->checked.cases;
    if (ok && !interrupted() && replayed < files->count) {
        string_list_take(&result->notes,
                         heap_format("%s saved inputs are not valid, and were skipped",
                                     format_count(files->count - replayed).text));
    }
    memset(state->totals, 0, sizeof *state->totals);
    return ok;
}

static bool is_same_fault(const finding *a, const finding *b) {
    return a->verdict == b->verdict && text_equal(&a->input, &b->input) &&
           strcmp(a->actual ? a->actual : "", b->actual ? b->actual : "") == 0;
}

/* Solvers that share code share its bugs: the same failure on the same input is one finding. */
static void report_lead(search *state, lead *known, problem_result *result) {
    if (known->seen.verdict == VERDICT_OK) {
        return;
    }
    lead_follow(known, &state->plan, SHRINK_SECONDS);
    if (known->with_answer_file) {
        known->seen.file = heap_copy(known->path);
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        if (is_same_fault(&result->findings[i], &known->seen)) {
            string_list_take(&result->notes,
                             heap_format("%s fails just as %s does", known->seen.solver,
                                         result->findings[i].solver));
            finding_free(&known->seen);
            return;
        }
    }
    result_add_finding(result, &known->seen);
}

static void report(search *state, problem_result *result) {
    const spar_problem *problem = state->source->problem;
    for (int stage = 0; stage < BLAMED_STAGES; stage++) {
        bool retired = state->plan.retired & stage_bit(stage);
        if (stage < MAX_SOLVERS && (retired || state->ran & stage_bit(stage))) {
            string_list_add(&result->solvers, stage_name(problem, stage));
        }
        if (retired) {
            string_list_take(&result->notes, heap_format("%s was left out once it had failed",
                                                         stage_name(problem, stage)));
        }
        report_lead(state, &state->wrong[stage], result);
        report_lead(state, &state->dead[stage], result);
    }
    result_count_cases(result);
}

static stage_set stages_to_test(const verify_job *job) {
    int stage = 0;
    while (job->only && problem_solver_at(job->source.problem, (size_t)stage) != job->only) {
        stage++;
    }
    return job->only ? stage_bit(stage) | stage_bit(STAGE_PARSER) : UINT64_MAX;
}

bool verify_problem(const verify_job *job, problem_result *result, failure *error) {
    const spar_problem *problem = job->source.problem;
    result->generator_version = problem->version;
    result->verified = heap_zeroed(1, sizeof *result->verified);
    if (problem_solver_at(problem, MAX_SOLVERS)) {
        return FAIL(error, STATUS_ENVIRONMENT, "%s has more than %d solvers", problem->name,
                    MAX_SOLVERS);
    }
    search state = {job, &job->source, .totals = result->verified, .started = clock_seconds()};
    state.deadline = state.started + job->seconds;
    state.plan = (round_plan){.source = &job->source,
                              .threads = job->threads,
                              .tested = stages_to_test(job),
                              .time_limit = job->time_limit,
                              .watcher = {tick, &state}};
    bool ok = !job->saved || job->saved->count == 0 || replay_saved(&state, result, error);
    state.searching = true;
    ok = ok && (job->dealer.deal ? run_dealt(&state, error)
                                 : run_range(&state, 0, source_length(state.source), true, error));
    state.searching = false;
    result->seconds = clock_seconds() - state.started;
    state.plan.time_limit = job->time_limit;
    report(&state, result);
    return ok || error->status == STATUS_INTERRUPTED;
}
