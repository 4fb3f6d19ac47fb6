/* What the ABI asks of a function, and what it leaves it nothing to rely on. Compilers see to both,
 * but hand-written assembly may not. On an architecture that spar does not know, nothing is
 * checked. */
#pragma once

#include "runtime/kernel/signatures.h"

typedef void any_function(void);

/* The junk that a call is spared, in order to learn which of it matters. The bits of the first
 * stand for the places of a call_shape. */
typedef struct spared_junk {
    uint64_t upper_halves;
    bool vectors;
} spared_junk;

/* Forgets this thread's guards. */
void guards_reset(void);

/* A function to call in place of `target`, with the same arguments, on this thread; NULL if too
 * many have been given out. The poison also fills the top of the stack. */
any_function *guard_for(any_function *target, const call_shape *shape, uint8_t poison,
                        spared_junk spared);

/* Whether the first of them has been called. */
bool first_guard_was_called(void);

/* What the guarded calls have done since the last look. */
typedef struct call_breaches {
    const char *unsaved_register; /* or NULL */
    bool wrote_callers_stack, left_direction_flag;
    bool left_upper_state; /* of the vector registers, for want of a vzeroupper */
} call_breaches;

call_breaches guards_take_breaches(void);

/* Clears the upper state, so that what comes next can be blamed for it. */
void vectors_tidy(void);

/* The rounding mode, flushing to zero and the like, without the flags that record exceptions. */
uint64_t float_control(void);

/* What is wrong with the x87 registers, which must be empty between two calls; or NULL. */
const char *float_stack_breach(void);

/* Puts back the control, and empties those. */
void float_state_reset(uint64_t control);
