/* When a worker dies, all its threads do. This works out which solver and case did it. */
#include "verify/search.h"

#include "base/units.h"

#include <math.h>

static const double UNMISTAKABLE_HANG = 5; /* a shorter wait may be the machine's fault */

static bool refuse_trusted_death(const search *state, const round_outcome *outcome,
                                 failure *error) {
    const lane *culprit = &outcome->board->lanes[outcome->culprit];
    case_recipe recipe;
    bool generated = source_recipe(state->source, atomic_load(&culprit->first), &recipe);
    char *place = generated
                      ? heap_format("family %s, size %d", recipe.family->name, recipe.size)
                      : heap_format("case %s", format_count(atomic_load(&culprit->first) + 1).text);
    const char *path = source_path(state->source, atomic_load(&culprit->first));
    failure_set(error, STATUS_ENVIRONMENT, "the %s of %s failed on %s: %s",
                atomic_load(&culprit->stage) == 0 ? "reference" : "generator",
                state->source->problem->name, path ? path : place, text_string(&outcome->detail));
    free(place);
    return false;
}

static bool retire_culprit(search *state, const round_outcome *outcome, failure *error) {
    int stage = atomic_load(&outcome->board->lanes[outcome->culprit].stage);
    /* Fetching a file is parsing it. */
    stage = stage == STAGE_GENERATOR && state->source->files ? STAGE_PARSER : stage;
    if (stage == 0 || stage >= BLAMED_STAGES || state->plan.retired & stage_bit(stage)) {
        return refuse_trusted_death(state, outcome, error);
    }
    lead_note_death(&state->dead[stage], state->source, outcome);
    state->plan.retired |= stage_bit(stage);
    return true;
}

/* The cases that any thread was on. */
static round_plan narrowed(const round_plan *plan, const board *shared) {
    round_plan narrow = *plan;
    narrow.first = plan->end;
    narrow.end = plan->first;
    narrow.one_by_one = true;
    for (int i = 0; i < plan->threads; i++) {
        if (atomic_load(&shared->lanes[i].stage) != STAGE_IDLE) {
            uint64_t first = atomic_load(&shared->lanes[i].first);
            uint64_t end = atomic_load(&shared->lanes[i].end);
            narrow.first = first < narrow.first ? first : narrow.first;
            narrow.end = end > narrow.end ? end : narrow.end;
        }
    }
    return narrow;
}

static bool is_plain_hang(const round_plan *plan, const round_outcome *outcome) {
    const lane *culprit = &outcome->board->lanes[outcome->culprit];
    return outcome->ending == VERDICT_TIMEOUT && plan->time_limit >= UNMISTAKABLE_HANG &&
           atomic_load(&culprit->end) == atomic_load(&culprit->first) + 1;
}

/* The round is repeated on one thread: first the cases in hand, then, for a fault that depends on
 * earlier cases, all of it. */
bool search_explain_death(search *state, const round_plan *plan, const round_outcome *death,
                          failure *error) {
    round_plan repeats[] = {narrowed(plan, death->board), *plan};
    repeats[1].end = death->reached;
    for (size_t i = 0; i < COUNT_OF(repeats) && !is_plain_hang(plan, death); i++) {
        repeats[i].threads = 1;
        repeats[i].deadline = INFINITY;
        round_outcome again;
        bool ok = round_run(&repeats[i], &again, error);
        bool died = again.ending != VERDICT_OK;
        ok = ok && (!died || retire_culprit(state, &again, error));
        round_outcome_free(&again);
        if (!ok || died) {
            return ok;
        }
    }
    if (death->ending == VERDICT_TIMEOUT && !is_plain_hang(plan, death)) {
        state->plan.time_limit *= 2; /* it was in time alone, so the machine is overloaded */
        return true;
    }
    return retire_culprit(state, death, error);
}
