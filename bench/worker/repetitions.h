/* Timing a workload's rows by the shim, once they are checked and ready. */
#pragma once

#include "bench/worker/timing_job.h"

/* There is one for each of the workload's rows. It writes the job's reply. */
void time_rows(const timing_job *job, const prepared_row *rows);
