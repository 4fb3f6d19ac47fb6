/* The kernel tests that are linked into this program. Each is a subject, as each problem is. */
#pragma once

#include "runtime/subject/subject.h"

/* `problems`, which may be NULL, and then the kernel tests. Call it once: the list is ended by
 * NULL, and lasts as long as the program. */
subject *const *program_subjects(const spar_problem *const *problems);

/* A kernel's sizes are the bounds of its first length, which only running its body can show. So a
 * child calls the first of these, and then the supervisor the second. A problem needs neither. */
typedef struct length_bounds {
    size_t low, high;
} length_bounds;

length_bounds kernel_find_bounds(const subject *tested);
void kernel_set_bounds(subject *tested, length_bounds bounds);

/* The reference or the variant at this position among a kernel test's solvers. */
void (*kernel_function(const subject *tested, int position))(void);
