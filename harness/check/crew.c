#include "crew.h"

#include "interrupt.h"
#include "machine.h"

#include <math.h>

typedef struct sweep_state {
    crew *team;
    const sweep *plan;
    pthread_mutex_t lock;
    size_t joined;
    uint64_t issued;
    uint64_t stop; /* the number of the earliest hit or error so far */
    trial hit;
    failure error;
} sweep_state;

bool crew_start(crew *team, size_t count, failure *error) {
    *team = (crew){heap_zeroed(count, sizeof *team->workers),
                   .machine = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP};
    for (; team->count < count; team->count++) {
        team->workers[team->count].crew = team;
        if (!runner_start(&team->workers[team->count].runner, error)) {
            return false;
        }
    }
    return true;
}

void crew_stop(crew *team) {
    for (size_t i = 0; i < team->count; i++) {
        runner_stop(&team->workers[i].runner);
        context_free(&team->workers[i].context);
        outcome_free(&team->workers[i].outcome);
    }
    free(team->workers);
    *team = (crew){0};
}

void worker_clear_machine(worker *hands) {
    pthread_rwlock_unlock(&hands->crew->machine);
    pthread_rwlock_wrlock(&hands->crew->machine);
}

void worker_share_machine(worker *hands) {
    pthread_rwlock_unlock(&hands->crew->machine);
    pthread_rwlock_rdlock(&hands->crew->machine);
}

static bool take(sweep_state *state, worker *hands, trial *fresh) {
    double deadline = state->plan->deadline > 0 ? state->plan->deadline : INFINITY;
    fresh->number = hands->number = state->issued;
    if (state->stop != UINT64_MAX || interrupted() || clock_seconds() > deadline ||
        !state->plan->next(state->plan->data, fresh)) {
        return false;
    }
    state->issued++;
    runner_resume(&hands->runner, deadline);
    return true;
}

/* Earlier trials may still overtake this one; later ones no longer matter. */
static void stop_at(sweep_state *state, trial *done, const failure *error) {
    state->stop = done->number;
    state->error = *error;
    trial_move(&state->hit, done);
    for (size_t i = 0; i < state->team->count; i++) {
        if (state->team->workers[i].number > state->stop) {
            runner_abandon(&state->team->workers[i].runner);
        }
    }
}

static bool examine(const sweep *plan, worker *hands, trial *attempt, failure *error) {
    pthread_rwlock_rdlock(&hands->crew->machine);
    double started = clock_seconds();
    bool ok = plan->examine(plan->data, hands, attempt, error);
    attempt->wall_seconds = clock_seconds() - started;
    pthread_rwlock_unlock(&hands->crew->machine);
    context_clear(&hands->context);
    return ok;
}

static void *work(void *shared) {
    sweep_state *state = shared;
    const sweep *plan = state->plan;
    trial attempt = {0};
    pthread_mutex_lock(&state->lock);
    worker *hands = &state->team->workers[state->joined++];
    while (take(state, hands, &attempt)) {
        pthread_mutex_unlock(&state->lock);
        failure error;
        bool ok = examine(plan, hands, &attempt, &error);
        error.status = ok ? STATUS_OK : error.status;
        pthread_mutex_lock(&state->lock);
        bool matters = attempt.number < state->stop && error.status != STATUS_INTERRUPTED;
        if (matters && (!ok || (plan->record && plan->record(plan->data, &attempt)))) {
            stop_at(state, &attempt, &error);
        }
        trial_free(&attempt);
    }
    pthread_mutex_unlock(&state->lock);
    trial_free(&attempt);
    return NULL;
}

bool crew_sweep(crew *team, const sweep *plan, trial *hit, failure *error) {
    sweep_state state = {team, plan, PTHREAD_MUTEX_INITIALIZER, .stop = UINT64_MAX};
    pthread_t *threads = heap_zeroed(team->count, sizeof *threads);
    size_t started = 0;
    while (started + 1 < team->count &&
           pthread_create(&threads[started], NULL, work, &state) == 0) {
        started++;
    }
    work(&state);
    for (size_t i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
    free(threads);
    bool ok = state.error.status == STATUS_OK;
    if (!ok) {
        *error = state.error;
    } else if (hit && state.stop != UINT64_MAX) {
        trial_move(hit, &state.hit);
    }
    trial_free(&state.hit);
    return ok;
}
