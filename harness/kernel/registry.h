/* The kernel tests that are linked into this program. Each stands among its problems. */
#pragma once

#include "base/failure.h"

#include <spar/spar.h>

/* `problems`, which may be NULL, and then the kernel tests. The list is ended by NULL, and lasts as
 * long as the program. */
const spar_problem *const *problems_with_kernels(const spar_problem *const *problems);

/* A kernel's sizes are the bounds of its first length, which only running its body can show. So a
 * child calls the first of these, and then the supervisor the second. Other problems need neither.
 */
typedef struct length_bounds {
    size_t low, high;
} length_bounds;

bool is_kernel(const spar_problem *problem);
length_bounds kernel_find_bounds(const spar_problem *problem);
void kernel_set_bounds(const spar_problem *problem, length_bounds bounds);
