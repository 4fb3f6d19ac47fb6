/* What child.c, which supervises requests, needs of child_life.c. */
#pragma once

#include "run/child.h"

static inline int child_threads(const child *self) {
    return self->spec.threads > 0 ? self->spec.threads : 1;
}

bool child_has_died(const child *self);
/* Kills the child if it still lives, and returns its status as waitpid gives it. */
int child_reap(child *self);
