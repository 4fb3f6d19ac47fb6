/* Finding the units of a build, and timing one. */
#pragma once

#include "bench/suites/unit.h"
#include "result/result.h"

/* Something that cannot be measured, through no fault of the code under test. */
typedef struct suite_fault {
    const target *suite;
    failure cause;
} suite_fault;

/* Start from {0}. */
typedef struct unit_list {
    bench_unit *items;
    size_t count;
    suite_fault *faults; /* at most one for each suite */
    size_t fault_count;
} unit_list;

#define LEAST_LISTING_SECONDS 30.0 /* that a short budget still gives a suite to list itself */

/* Adds the units of a project that has been built. They borrow from it. Each suite gets `seconds`
 * to list its benchmarks. */
void units_find(unit_list *found, project *built, const selection *chosen, double seconds);
void units_free(unit_list *found);

void units_add_fault(unit_list *found, const target *suite, const failure *cause);

/* Makes each fault an error of the result's. */
void units_report_faults(const unit_list *found, run_result *run);

/* Whether the selection takes a benchmark of this whole name from one of the project's suites. */
bool selection_takes(const selection *chosen, const project *plan, const char *name);

/* Whether the benchmark of this whole name is measured by the unit. */
bool unit_covers(const bench_unit *unit, const char *name);

/* For a command that is timed as a whole, all that says what work it does; otherwise NULL. The
 * caller frees it. */
char *unit_command(const bench_unit *unit);

/* Whether its first run would only calibrate and warm up. */
bool unit_needs_first_run(const bench_unit *unit);

/* Runs one process, and adds to `into` one value for each metric of each chosen benchmark. */
unit_outcome unit_time(bench_unit *unit, const selection *chosen, const effort *how, timings *into,
                       failure *error);
