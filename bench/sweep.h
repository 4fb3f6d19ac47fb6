/* Runs a plan's workloads, the most important first, and gathers one document. */
#pragma once

#include "bench/timing.h"
#include "findings/result.h"
#include "json/json.h"

typedef struct sweep_options {
    timing_settings settings; /* with a deadline, `each` is the most that a row gets */
    bool favour_headline;     /* the other sizes get a quarter of `each` */
    const char *program;      /* for replay commands */
    const char *out;
} sweep_options;

typedef struct sweep_result {
    json_t *document;    /* Google Benchmark's JSON, with the additions of docs/bench.md */
    run_result findings; /* a problem's `solvers` are those at fault */
    failure first_error; /* a workload that could not run; the others still did */
} sweep_result;

/* Rows that there turns out to be no time for are marked in the plan as left out. */
bool sweep_run(sweep_plan *plan, const sweep_options *options, sweep_result *result,
               failure *error);

void sweep_free(sweep_result *result);

/* One array from an array of them. Each process numbered its own benchmarks from 0, and compare.py
 * sorts by those numbers, so they are numbered anew. */
json_t *sweep_join_rows(json_t *rows_by_workload);
