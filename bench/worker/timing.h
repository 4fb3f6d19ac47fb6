/* One workload, from generating its inputs to timing its rows. It runs in a child of its own. */
#pragma once

#include "bench/worker/timing_job.h"

/* A request_handler whose data is the job. */
void timing_serve(void *job, packet_reader *request, spar_text *reply);
