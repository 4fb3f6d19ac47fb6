/* A workload of a subject that times its own calls, as a kernel test does: one input, and no text.
 */
#pragma once

#include "bench/worker/timing_job.h"

/* Checks each row's version, and fills in a benchmark for it, all but the time that it is to get.
 * A row that is not to be timed gets no `run`. False, with the reply written, at a fault. */
bool calls_prepare(const timing_job *job, prepared_row *rows);
