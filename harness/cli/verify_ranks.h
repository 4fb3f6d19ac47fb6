/* Joining the results of verify's ranks. */
#pragma once

#include "cluster.h"
#include "result.h"

/* On rank 0, `run` becomes the whole run's and `error` the first failure on any rank. */
void verify_gather(const cluster *ranks, run_result *run, failure *error);
