/* One build's benchmarks, measured by themselves: a sweep for `bench`, a night or `backfill`. */
#pragma once

#include "bench/suites/bouts.h"

#define ALL_BENCHMARKS "the benchmarks"
#define NOT_COUNTED "instructions were not counted: "

typedef struct survey_rules {
    selection chosen;
    effort how;
    uint64_t rounds; /* each is one process for every bout */
    bool counts;     /* instructions too, where they can be counted */
    int jobs;        /* for counting */
} survey_rules;

/* As nights and backfills both measure, so that their figures can be compared. `each` is the
 * seconds for one benchmark in all, or 0. There is no deadline. */
survey_rules survey_rules_for_history(double each, int jobs);

/* Finds the bouts of a project, which it builds first. False, with an error in the result, if it
 * cannot. Free the list whatever the outcome. */
bool survey_find(bout_list *bouts, project *plan, const survey_rules *rules, run_result *run);

/* Measures `bouts`, which the caller may have thinned out or put in another order, into an empty
 * result. It names this machine and the compilers, and the commit if that is not NULL. */
void survey_run(bout_list *bouts, const survey_rules *rules, const char *commit, run_result *run);

/* Puts those first that have waited longest for a turn. Each suite stays together. */
void survey_order_by_wait(bout_list *bouts);

/* Keeps the shard's. A spar program's solvers stay with their reference. */
void survey_keep_shard(bout_list *bouts, const shard_label *shard);

string_list survey_names(const bout_list *bouts);
