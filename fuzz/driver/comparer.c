#include "fuzz/driver/comparer.h"

#include "base/interrupt.h"
#include "base/machine.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

/* Today's build waits meanwhile, so the old one's hangs must not last long. */
static const double LONGEST_PATIENCE = 2;

static const double CATCHING_UP_SECONDS = 10;
static const double POLL_SECONDS = 0.005;

static string_list old_settings(const workspace *place, const char *shared) {
    const fuzz_entry *old = place->target->entry->old;
    workspace olds = *place;
    olds.target = &(fuzz_target){old, place->target->kind};
    string_list settings = workspace_environment(&olds, -1);
    string_list_add(&settings, shared);
    string_list_add(&settings, OLD_BUILD_VARIABLE "=1");
    string_list_take(&settings, heap_format(PATIENCE_VARIABLE "=%.0f",
                                            1000 * fmin(old->time_limit, LONGEST_PATIENCE)));
    return settings;
}

bool comparer_start(comparer *self, const workspace *place, string_list *settings, failure *error) {
    const fuzz_entry *old = place->target->entry->old;
    if (!old || !place->outputs || self->inputs) {
        return true;
    }
    *self = (comparer){.outputs = place->outputs};
    self->inputs = shared_memory_named("spar-backlog", sizeof(backlog), &self->descriptor);
    if (!self->inputs || fcntl(self->descriptor, F_SETFD, 0) != 0) {
        return FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot share memory with the old build");
    }
    string_list_take(settings, heap_format(BACKLOG_VARIABLE "=%d", self->descriptor));
    string_list own = old_settings(place, settings->items[settings->count - 1]);
    process_spec spec = {(char *[]){old->program, NULL}, own.items, .output = &self->log,
                         .errors = &self->log};
    bool ok = process_start(&self->old, &spec, error);
    string_list_free(&own);
    return ok;
}

static void await_backlog(comparer *self) {
    double deadline = clock_seconds() + CATCHING_UP_SECONDS;
    backlog_place end = self->inputs->added;
    while (self->old.running && self->inputs->settled != end.count && !interrupted() &&
           clock_seconds() < deadline) {
        process_wait(&self->old, POLL_SECONDS);
    }
}

void comparer_finish(comparer *self) {
    const backlog *inputs = self->inputs;
    if (!inputs) {
        return;
    }
    await_backlog(self);
    process_stop(&self->old, 0);
    backlog_place end = inputs->added;
    self->outputs->same += inputs->same;
    self->outputs->different += inputs->different;
    self->outputs->unjudged +=
        inputs->missed + (uint32_t)(end.count - inputs->same - inputs->different);
    self->outputs->has_observed |= inputs->has_observed;
    self->outputs->was_cut |= inputs->was_cut;
    shared_memory_free(self->inputs, sizeof *inputs);
    close(self->descriptor);
    text_free(&self->log);
    *self = (comparer){0};
}
