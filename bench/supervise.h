/* Runs a trial in a child process, so that a solver that crashes or hangs costs one finding, and
 * the gigabyte that a large workload takes is given back. */
#pragma once

#include "bench/trial.h"
#include "findings/finding.h"
#include "json/json.h"

typedef enum trial_outcome {
    OUTCOME_TIMED,   /* and the rows were appended */
    OUTCOME_NO_TIME, /* the deadline or an interrupt */
    OUTCOME_FINDING, /* `found` has all but its file and replay command */
    OUTCOME_FAILED,  /* see `error` */
} trial_outcome;

/* `job` needs no watch. No parallel region may have run in this process: libgomp does not survive
 * a fork after one. */
trial_outcome supervise_trial(trial job, json_t *rows, finding *found, failure *error);
