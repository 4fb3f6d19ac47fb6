#include "bench/stats/work.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A console rounds a rate and a time to three digits each, which is 1% at worst. */
#define ROUNDING 0.01
#define LEAST_CHANGE (3 * ROUNDING)
#define EXACT 1e-6

static bool are_alike(double a, double b, double tolerance) {
    return fabs(log(a / b)) <= tolerance;
}

static bool is_whole(double amount) {
    return fabs(amount - round(amount)) <= fmin(EXACT * amount, ROUNDING);
}

/* A program may give one buffer's size where the total over all iterations is asked for. The amount
 * then follows the number of iterations, and so the time. A fraction of an item gives that away. */
static bool may_be_one_total(work_done before, work_done after) {
    bool are_whole = is_whole(before.amount) && is_whole(after.amount);
    if (before.iterations > 0 && after.iterations > 0) {
        return fmin(before.amount, after.amount) < 1 - ROUNDING ||
               are_alike(before.amount * before.iterations, after.amount * after.iterations,
                         are_whole ? EXACT : ROUNDING);
    }
    return (before.iterations > 0 || after.iterations > 0) && !are_whole;
}

/* From 1.9.5 on, Google Benchmark multiplies a rate by the threads. */
static bool may_be_the_threads(double threads, work_done before, work_done after) {
    return are_alike(before.amount * threads, after.amount, LEAST_CHANGE) ||
           are_alike(before.amount, after.amount * threads, LEAST_CHANGE);
}

double threads_named(const char *name) {
    const char *mark = strstr(name, "/threads:");
    return mark ? fmax(1, strtod(mark + strlen("/threads:"), NULL)) : 1;
}

bool work_differs(work_done before, work_done after) {
    return before.amount > 0 && after.amount > 0 &&
           !are_alike(before.amount, after.amount, LEAST_CHANGE);
}

double work_factor(const char *name, work_done before, work_done after) {
    bool is_sure = work_differs(before, after) && !may_be_one_total(before, after) &&
                   !may_be_the_threads(threads_named(name), before, after);
    return is_sure ? after.amount / before.amount : 1;
}
