/* Times a workload in a child, so that a solver that crashes or hangs costs one finding, and the
 * gigabyte that a large workload takes is given back. */
#pragma once

#include "base/json/json.h"
#include "bench/worker/timing.h"
#include "result/finding.h"

typedef enum workload_outcome {
    OUTCOME_TIMED,   /* and the rows were appended */
    OUTCOME_NO_TIME, /* the deadline or an interrupt */
    OUTCOME_FINDING, /* `found` is ready for the pipeline */
    OUTCOME_FAILED,  /* see `error` */
} workload_outcome;

workload_outcome supervise_workload(timing_job job, json_t *rows, finding *found, failure *error);
