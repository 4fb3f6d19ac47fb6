/* A timeout on a large input is slow to shrink, since every smaller one that still fails takes the
 * whole limit. Coming up from below, only the last size does. */
#include "base/machine.h"
#include "check/session.h"

enum {
    STEPS_PER_SIZE =
        8 /* each step adds this part: fine for exponential time, and 60 reach 10,000 */
};

typedef struct climb {
    session *check;
    case_recipe next;
    int failing_size;
} climb;

static bool next_step(void *data, trial *fresh) {
    climb *state = data;
    if (state->next.size > state->failing_size / 2) {
        return false;
    }
    schedule_generate(&state->check->schedule, &state->next, fresh);
    fresh->skips_reference = state->check->request->format != NULL;
    state->next.size += 1 + state->next.size / STEPS_PER_SIZE;
    return state->check->schedule.error.status == STATUS_OK;
}

static bool examine_step(void *data, worker *self, trial *attempt, failure *error) {
    const session *check = ((climb *)data)->check;
    spar_text objection = {0};
    bool ok = jury_validate(&check->jury, self, attempt, &objection, error) &&
              (objection.length > 0 ||
               jury_judge_once(&check->jury, &check->tested, self, attempt, error));
    text_free(&objection);
    return ok;
}

static bool record_step(void *data, trial *done) {
    (void)data;
    return done->verdict == VERDICT_TIMEOUT;
}

bool search_upwards(session *check, double seconds, trial *fault, failure *error) {

    climb state = {check, fault->recipe, fault->recipe.size};
    state.next.size = check->jury.tested.sizes.min;
    pool_job plan = {&state, next_step, examine_step, record_step, clock_seconds() + seconds};
    return pool_run(&check->pool, &plan, fault, error) &&
           schedule_is_sound(&check->schedule, error);
}
