/* Times this program and another build of it by turns.
 *
 * Repetitions in one process share its memory layout and its moment, so they understate the noise
 * between two runs. Hence many short processes, each of which counts as one observation. */
#pragma once

#include "bench/plan.h"
#include "timings/timings.h"

typedef struct against_options {
    const char *other;
    const string_list *passed_on; /* arguments for every process */
    size_t inputs;                /* 0 to choose */
    uint64_t rounds;              /* each starts one process a workload and side */
    double deadline;              /* on clock_seconds; it ends the rounds early */
} against_options;

/* Leaves out all but `best` and `parse` at the headline sizes. */
void against_choose_default(sweep_plan *plan);

/* After an interrupt it succeeds with what it has. Free the timings whatever the outcome. */
bool against_run(const sweep_plan *plan, const against_options *options, timings *theirs,
                 timings *ours, failure *error);
