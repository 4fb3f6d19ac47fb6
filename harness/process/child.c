#include "process/child.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "base/units.h"
#include "process/process.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LISTENED_TICK_MS = 4, /* MPI's first rank deals out cases on these ticks */
    QUIET_TICK_MS = 10,
    MOST_QUOTED = 1 << 16, /* holds a sanitizer's report */
};

/* A program may have much to set up before it serves, and a sanitizer much to symbolise. */
static const float PROGRAM_START_SECONDS = 60;
static const double LAST_WORDS_SECONDS = 10;

/* One request under way. */
typedef struct supervision {
    child *process;
    const child_request *request;
    child_outcome *outcome;
    hang_watch watch;
    double uninterrupted; /* when Ctrl-C had last not been pressed */
    int hung;             /* the slot of a thread that hangs, or -1 */
} supervision;

/* A child dies with the thread that started it. Only the first thread is sure to be still there. */
static bool is_usable(const child *self) {
    return self->pid && (self->owner == getpid() || self->owner == gettid()) &&
           !child_has_died(self);
}

static void clear_page(const child *self) {
    status_page *page = self->page;
    atomic_store(&page->stop, false);
    page->expected[0] = '\0';
    page->slots[0].at = (work_in_hand){0};
    atomic_store(&page->slots[0].running, CALLBACK_START);
    atomic_store(&page->slots[0].trusted, true);
    if (self->spec.program) {
        atomic_store(&page->slots[0].extra_seconds, PROGRAM_START_SECONDS);
    }
}

/* False once the child is to be killed. */
static bool tick(supervision *state) {
    const child_request *request = state->request;
    double now = clock_seconds();
    state->uninterrupted = interrupted() ? state->uninterrupted : now;
    bool wanted =
        !request->keep_going || request->keep_going(request->listener, state->watch.worked);
    if (!wanted || interrupted()) {
        atomic_store(&state->process->page->stop, true);
    }
    state->outcome->abandoned = now - state->uninterrupted > request->grace ||
                                (request->deadline > 0 && now >= request->deadline);
    state->hung = hang_watch_look(&state->watch, state->process->page);
    return !state->outcome->abandoned && state->hung < 0;
}

/* A closed socket does not prove a death, nor an open one life: a callback may close or pass on
 * any descriptor. */
static bool await_reply(supervision *state) {
    struct pollfd reply = {state->process->socket, POLLIN};
    int tick_ms = state->request->keep_going ? LISTENED_TICK_MS : QUIET_TICK_MS;
    for (useconds_t nap = 50;;) {
        if (reply.fd < 0) {
            usleep(nap);
            nap += nap < 1000U * LISTENED_TICK_MS ? nap / 2 : 0;
        } else if (poll(&reply, 1, tick_ms) > 0) {
            if (packet_receive(reply.fd, &state->outcome->reply)) {
                return true;
            }
            reply.fd = -1;
        }
        if (child_has_died(state->process) || !tick(state)) {
            return false;
        }
    }
}

/* A crash takes every thread with it. Code under test is the likeliest cause. */
static int suspect_slot(const child *self) {
    int suspect = 0;
    for (int i = child_threads(self); i-- > 0;) {
        const status_slot *slot = &self->page->slots[i];
        if (atomic_load(&slot->running) <= CALLBACK_START) {
            continue;
        }
        if (!atomic_load(&slot->trusted)) {
            return i;
        }
        suspect = i;
    }
    return suspect;
}

static void describe_death(const supervision *state, int wait_status) {
    const status_page *page = state->process->page;
    child_outcome *outcome = state->outcome;
    int complainer = atomic_load(&page->complainer) - 1;
    int slot = suspect_slot(state->process);
    if (state->hung >= 0) {
        slot = state->hung;
        outcome->ending = VERDICT_TIMEOUT;
        spar_printf(&outcome->cause, "no answer after %s",
                    format_duration(state->watch.exceeded).text);
    } else if (complainer >= 0 && complainer < child_threads(state->process)) {
        slot = complainer;
        outcome->ending = page->is_starved ? VERDICT_MEMORY_LIMIT : VERDICT_CRASH;
        spar_printf(&outcome->cause, "%s%.*s", page->is_starved ? "out of memory: " : "",
                    LONGEST_COMPLAINT, page->complaint);
    } else if (WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGKILL) {
        outcome->ending = VERDICT_MEMORY_LIMIT;
        text_add(&outcome->cause, "killed by SIGKILL, which the system sends when memory runs out");
    } else {
        char *cause = describe_wait_status(wait_status);
        outcome->ending = VERDICT_CRASH;
        text_add(&outcome->cause, cause);
        free(cause);
    }
    outcome->running = atomic_load(&page->slots[slot].running);
    outcome->at = page->slots[slot].at;
}

static void await_last_words(const child *self) {
    kill(self->pid, SIGABRT);
    double deadline = clock_seconds() + LAST_WORDS_SECONDS;
    while (!child_has_died(self) && clock_seconds() < deadline) {
        usleep(1000U * QUIET_TICK_MS);
    }
}

static bool refuse_start(const child *self, const child_outcome *outcome, failure *error) {
    const char *cause = text_string(outcome->printed.length ? &outcome->printed : &outcome->cause);
    cause += *cause == '\n';
    if (self->spec.program) {
        return FAIL(error, STATUS_ENVIRONMENT, "%s does not start; is it up to date?\n%s",
                    self->spec.program, cause);
    }
    if (child_threads(self) > 1) {
        return FAIL(error, STATUS_ENVIRONMENT, "%d threads could not be started; lower --jobs\n%s",
                    child_threads(self), cause);
    }
    return FAIL(error, STATUS_ENVIRONMENT, "a process failed as it started: %s", cause);
}

static void clear_outcome(child_outcome *outcome) {
    *outcome = (child_outcome){
        .reply = outcome->reply, .cause = outcome->cause, .printed = outcome->printed};
    text_truncate(&outcome->reply, 0);
    text_truncate(&outcome->cause, 0);
    text_truncate(&outcome->printed, 0);
}

bool child_ask(child *self, const child_request *request, child_outcome *outcome, failure *error) {
    clear_outcome(outcome);
    if (!is_usable(self) && !child_start(self, error)) {
        return false;
    }
    clear_page(self);
    supervision state = {self,
                         request,
                         outcome,
                         hang_watch_start(self->pid, child_threads(self), request->limits),
                         clock_seconds(),
                         -1};
    packet_send(self->socket, request->packet ? request->packet : &(spar_text){0});
    bool replied = await_reply(&state);
    if (state.hung >= 0 && request->asks_where) {
        await_last_words(self);
    }
    read_capture(self->capture, MOST_QUOTED, &outcome->printed);
    if (!replied) {
        int wait_status = child_reap(self);
        if (!outcome->abandoned) {
            describe_death(&state, wait_status);
        }
    } else if (outcome->printed.length > 0 && ftruncate(self->capture, 0) != 0) {
        child_reap(self); /* or the next request would quote this one's output */
    }
    hang_watch_free(&state.watch);
    return outcome->running != CALLBACK_START || refuse_start(self, outcome, error);
}

bool child_ask_once(child_spec spec, const child_request *request, child_outcome *outcome,
                    failure *error) {
    child once = {spec};
    bool ok = child_ask(&once, request, outcome, error);
    child_stop(&once);
    return ok;
}

void child_outcome_free(child_outcome *outcome) {
    text_free(&outcome->reply);
    text_free(&outcome->cause);
    text_free(&outcome->printed);
    *outcome = (child_outcome){0};
}
