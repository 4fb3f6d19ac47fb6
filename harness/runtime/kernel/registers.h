/* What a function must leave as it found it: the callee-saved registers, and the floating-point
 * control. Compilers see to both, but hand-written assembly may not. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef void any_function(void);

/* A function to call in place of `target`, with the same arguments, on this thread. It fills the
 * callee-saved registers with known values, and afterwards checks them and puts the true ones back.
 * It also poisons the top of the stack. On an architecture that spar does not know, it is `target`
 * itself. */
any_function *registers_guard(any_function *target, uint8_t poison);

/* Whether that function has been called since it was given out. */
bool registers_guard_was_called(void);

/* The name of a register that a guarded call has not restored since the last look, or NULL. */
const char *registers_clobbered(void);

/* The rounding mode, flushing to zero and the like, without the flags that record exceptions. */
uint64_t float_control(void);
void float_control_set(uint64_t control);
