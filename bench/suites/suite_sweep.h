/* One build's benchmarks, measured by themselves: a sweep for `bench`, a night or `backfill`. */
#pragma once

#include "bench/suites/units.h"

#define ALL_BENCHMARKS "the sweep"
#define NOT_COUNTED "instructions were not counted: "

typedef struct suite_sweep_rules {
    selection chosen;
    effort how;
    uint64_t rounds; /* each is one process for every unit */
    bool counts;     /* instructions too, where they can be counted */
    int jobs;        /* for counting */
} suite_sweep_rules;

/* As nights and backfills both measure, so that their figures can be compared. `each` is the
 * seconds for one benchmark in all, or 0. There is no deadline. */
suite_sweep_rules suite_sweep_rules_for_history(double each, int jobs);

/* Finds the units of a project, which it builds first. False, with an error in the result, if it
 * cannot. Free the list whatever the outcome. */
bool suite_sweep_find(unit_list *units, project *plan, const suite_sweep_rules *rules,
                      run_result *run);

/* Measures `units`, which the caller may have thinned out or put in another order, into an empty
 * result. It names this machine and the compilers, and the commit if that is not NULL. */
void suite_sweep_run(unit_list *units, const suite_sweep_rules *rules, const char *commit,
                     run_result *result);

/* Puts those first that have waited longest for a turn. Each suite stays together. */
void suite_sweep_order_by_wait(unit_list *units);

/* Keeps the shard's. A spar program's solvers stay with their reference. Dealing them out in order
 * is even, but `by_name` keeps each in its shard when others come and go, as its history needs.
 * Returns the names of the rest. */
string_list suite_sweep_keep_shard(unit_list *units, const shard_label *shard, bool by_name);

string_list suite_sweep_names(const unit_list *units);
