/* Runs a plan's workloads, the most important first, and gathers one result. */
#pragma once

#include "base/json/json.h"
#include "bench/worker/timing.h"
#include "result/result.h"

typedef struct sweep_options {
    timing_settings settings; /* with a deadline, `each` is the most that a row gets */
    bool favour_headline;     /* the other sizes get a quarter of `each` */
    const char *program;      /* for replay commands */
    const char *out;
} sweep_options;

/* In the result, a problem's `solvers` are those at fault. A workload that cannot run is an error
 * that costs only itself. */
void sweep_run(sweep_plan *plan, const sweep_options *options, run_result *result);
