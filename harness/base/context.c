#include "base/context.h"

#include "base/heap.h"
#include "base/machine.h"

#include <stdarg.h>
#include <stdio.h>

struct solver_state {
    solver_state *next;
    const spar_solver *owner;
    void *bytes;
};

void *spar_alloc(spar_context *context, size_t bytes) {
    return arena_alloc(&context->memory, bytes);
}

void *spar_resize(spar_context *context, void *block, size_t bytes) {
    return arena_resize(&context->memory, block, bytes);
}

void *spar_state(spar_context *context, size_t bytes) {
    for (solver_state *state = context->states; state; state = state->next) {
        if (state->owner == context->solver) {
            return state->bytes;
        }
    }
    solver_state *state = heap_zeroed(1, sizeof *state);
    *state = (solver_state){context->states, context->solver, heap_zeroed(1, bytes)};
    context->states = state;
    return state->bytes;
}

int spar_threads(const spar_context *context) {
    /* No context is itself constant, and the mark changes nothing that a solver can see. */
    atomic_store_explicit(&((spar_context *)context)->asked_for_threads, true,
                          memory_order_relaxed);
    if (context->threads == ALL_CPUS) {
        return machine_cpus();
    }
    return context->threads > 0 ? context->threads : 1;
}

void spar_progress(spar_context *context, uint64_t done, uint64_t total) {
    if (context->on_progress) {
        context->on_progress(context->listener, done, total);
    }
}

int64_t spar_draw(spar_context *context, int64_t low, int64_t high) {
    uint64_t most = high > low ? (uint64_t)high - (uint64_t)low : 0;
    return (int64_t)((uint64_t)low + draws_next(&context->draws, most));
}

uint64_t spar_draw_bits(spar_context *context) {
    return draws_next(&context->draws, UINT64_MAX);
}

bool spar_size_is_exact(const spar_context *context) {
    return context->exact_size;
}

int spar_draw_size(spar_context *context, int low, int size) {
    return context->exact_size ? size : (int)spar_draw(context, low < size ? low : size, size);
}

spar_answer spar_string(spar_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) {
        out_of_memory("an answer is too long to format");
    }
    char *text = spar_alloc(context, (size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return (spar_answer){.text = text};
}

void context_clear(spar_context *context) {
    arena_rewind(&context->memory, (arena_mark){0});
}

void context_forget_states(spar_context *context) {
    while (context->states) {
        solver_state *state = context->states;
        context->states = state->next;
        free(state->bytes);
        free(state);
    }
}

void context_free(spar_context *context) {
    context_forget_states(context);
    arena_free(&context->memory);
}
