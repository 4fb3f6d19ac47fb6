/* Counting units' instructions under Callgrind. Counts do not disturb each other, so several are
 * taken at once.
 *
 * Each unit first runs by itself. That tells how long an iteration is, what it reports, and where
 * it spends its time, which has to be where the count says. */
#pragma once

#include "bench/suites/count_job.h"
#include "bench/suites/counting_room.h"

/* Fails, and names the package, if Valgrind is not installed. */
bool counting_check(failure *error);

/* Takes the jobs in order, until the effort's deadline. Two sides that are both among them end up
 * with equally many iterations. */
void count_all(counting_room *room, count_job *const *jobs, size_t count, int at_once,
               const effort *how);
