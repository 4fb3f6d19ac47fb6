/* A child's birth and its end. process/child.h supervises its requests. */
#pragma once

#include "base/failure.h"
#include "runtime/serve.h"

#include <sys/types.h>

typedef struct child_spec {
    request_handler *handle; /* what a fork runs... */
    void *data;
    const char *program;      /* ...or else this is started, */
    char *const *environment; /* with these NAME=VALUE settings, ended by NULL */
    int threads;              /* the slots that a fork needs; 0 means one */
    char *const *command;     /* optional: what starts the program, such as an emulator */
} child_spec;

/* Start from {.spec = ...}. One thread uses it at a time. */
typedef struct child {
    child_spec spec;
    pid_t pid;   /* 0 while there is none */
    pid_t owner; /* the thread that started it, with which it dies */
    int socket, capture;
    status_page *page; /* stays readable after a death, until the next request */
} child;

/* Starts the child ahead of its first request. */
bool child_start(child *self, failure *error);
/* Ends it and all that it started. It may be asked again, and is then a fresh one. */
void child_stop(child *self);

static inline int child_threads(const child *self) {
    return self->spec.threads > 0 ? self->spec.threads : 1;
}

bool child_has_died(const child *self);
/* Kills the child if it still lives, and returns its status as waitpid gives it. */
int child_reap(child *self);
