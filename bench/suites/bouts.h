/* Finding the bouts of a build, and timing one. */
#pragma once

#include "bench/suites/bout.h"
#include "result/result.h"

/* Something that cannot be measured, through no fault of the code under test. */
typedef struct suite_fault {
    const target *suite;
    failure cause;
} suite_fault;

/* Start from {0}. */
typedef struct bout_list {
    bout *items;
    size_t count;
    suite_fault *faults; /* at most one for each suite */
    size_t fault_count;
} bout_list;

#define LEAST_LISTING_SECONDS 30.0 /* that a short budget still gives a suite to list itself */

/* Adds the bouts of a project that has been built. They borrow from it. Each suite gets `seconds`
 * to list its benchmarks. */
void bouts_find(bout_list *found, project *built, const selection *chosen, double seconds);
void bouts_free(bout_list *found);

void bouts_add_fault(bout_list *found, const target *suite, const failure *cause);

/* Makes each fault an error of the result's. */
void bouts_report_faults(const bout_list *found, run_result *run);

/* Whether the selection takes a benchmark of this whole name from one of the project's suites. */
bool selection_takes(const selection *chosen, const project *plan, const char *name);

/* Whether the benchmark of this whole name is measured by the bout. */
bool bout_covers(const bout *match, const char *name);

/* Whether its first run would only calibrate and warm up. */
bool bout_needs_first_run(const bout *match);

/* Runs one process, and adds to `into` one value for each metric of each chosen benchmark. */
bout_outcome bout_time(bout *match, const selection *chosen, const effort *how, timings *into,
                       failure *error);
