/* How much one iteration of a benchmark does, as far as its rate shows that. */
#pragma once

#include <stdbool.h>

typedef struct work_done {
    double amount;     /* items or bytes: the rate times the time; 0 if unknown */
    double iterations; /* where the rate came from a total over them; otherwise 0 */
} work_done;

/* What the name of one of Google Benchmark's says, as "/threads:4" does; otherwise 1. */
double threads_named(const char *name);

/* Whether the amounts are known, and differ by more than their rounding. */
bool work_differs(work_done before, work_done after);

/* What a value for the earlier work is multiplied by to stand for the later. It is 1 unless the
 * work surely changed. */
double work_factor(const char *name, work_done before, work_done after);
