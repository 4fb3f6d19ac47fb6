/* Holding a kernel test's variants to the reference's record. */
#pragma once

#include "runtime/kernel/test.h"
#include "runtime/subject/examiner.h"

/* If this is set, a missing vzeroupper is a fault. */
#define STRICT_VARIABLE "SPAR_STRICT_ABI"

/* A kernel's `settle` and `examine`. */
void kernel_settle(examiner *self, examined_case *item);
void kernel_examine(examiner *self);

/* Ends the process for a fault of the reference's, or of the body's own, which is never put on a
 * variant. */
_Noreturn void kernel_give_up(const spar_test *test, kernel_fault fault, bool is_repeat);
