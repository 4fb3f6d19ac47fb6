/* Joining the results of verify's ranks. */
#pragma once

#include "cli/cluster.h"
#include "findings/result.h"

/* On rank 0, `run` becomes the whole run's and `error` the first failure on any rank. */
void verify_gather(const cluster *ranks, run_result *run, failure *error);
