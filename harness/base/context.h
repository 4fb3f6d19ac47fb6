/* What is behind spar_context. Start from {0}, one to a thread. */
#pragma once

#include "base/arena.h"
#include "base/draws.h"

#include <spar/spar.h>

#include <stdatomic.h>

enum {
    ALL_CPUS = -1
};

typedef struct solver_state solver_state;

struct spar_context {
    arena memory;
    draw_source draws;
    bool exact_size;           /* spar_draw_size does not draw */
    size_t combination;        /* as in a case_recipe */
    const spar_solver *solver; /* the one running, whose memory spar_state gives */
    solver_state *states;
    int threads; /* 0 means one; ALL_CPUS, as many as there are when a solver asks */
    void (*on_progress)(void *listener, uint64_t done, uint64_t total);
    void *listener;
    atomic_bool asked_for_threads; /* so the solver is worth running with several */
};

/* Ends the case: everything from spar_alloc is gone. Solvers keep their state. */
void context_clear(spar_context *context);

void context_forget_states(spar_context *context);
void context_free(spar_context *context);
