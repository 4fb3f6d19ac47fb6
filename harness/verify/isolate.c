/* When a round's child dies, all its threads do. This works out which solver and case did it. */
#include "verify/search.h"

/* A shorter wait may have been another thread's fault, since they share one clock. */
static const double UNMISTAKABLE_HANG = 5;

static bool is_plain_hang(const round_plan *plan, const child_outcome *death) {
    bool is_trusted = callback_culprit(death->running, death->at.solver) == NO_CULPRIT;
    return death->ending == VERDICT_TIMEOUT &&
           (is_trusted || plan->time_limit >= UNMISTAKABLE_HANG) &&
           death->at.end == death->at.first + 1;
}

/* The round is repeated on one thread: first the cases in hand, each by itself, and then, for a
 * fault that depends on earlier cases, all of it. */
bool isolate_death(search *state, const round_plan *plan, const round_outcome *death,
                   failure *error) {
    bool is_plain = is_plain_hang(plan, &death->ended);
    round_plan repeats[] = {*plan, *plan};
    repeats[0].first = death->held_first;
    repeats[0].end = death->held_end < death->reached ? death->held_end : death->reached;
    repeats[0].asked.how = EXAMINE_THOROUGH;
    repeats[0].asked.mixes = false;
    repeats[1].end = death->reached;
    for (size_t i = 0; i < COUNT_OF(repeats) && !is_plain; i++) {
        repeats[i].threads = 1;
        repeats[i].keep_going = NULL;
        repeats[i].deadline = 0;
        round_outcome again;
        bool ok = round_run(&repeats[i], &again, error);
        bool died = again.ended.ending != VERDICT_OK;
        ok = ok && (!died || note_death(state, plan, &again.ended, error));
        round_outcome_free(&again);
        if (!ok || died) {
            return ok;
        }
    }
    if (death->ended.ending == VERDICT_TIMEOUT && !is_plain) {
        state->plan.time_limit *= 2; /* it was in time alone, so the threads slow each other down */
        return true;
    }
    if (death->ended.ending == VERDICT_MEMORY_LIMIT && plan->threads > 1) {
        return FAIL(
            error, STATUS_ENVIRONMENT,
            "%s: %s\nOne thread has enough memory, but %d threads could not be run; lower --jobs",
            plan->tested->name, text_string(&death->ended.cause), plan->threads);
    }
    return note_death(state, plan, &death->ended, error);
}
