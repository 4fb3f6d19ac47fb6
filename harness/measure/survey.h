/* One build's benchmarks, measured by themselves: a sweep for `bench`, a night or `backfill`. */
#pragma once

#include "measure/bouts.h"

typedef struct survey_rules {
    selection chosen;
    effort how;
    uint64_t rounds; /* each is one process for every bout */
    bool counts;     /* instructions too, where they can be counted */
    int jobs;        /* for counting */
} survey_rules;

/* Start from {0}. */
typedef struct survey {
    bout_list bouts;      /* with the suites that could not be listed */
    timings results;      /* which know this machine and the time, but not the commit */
    string_list left_out; /* for lack of time */
    string_list notes;    /* of what was not counted */
} survey;

/* As nights and backfills both measure, so that their figures can be compared. `each` is the
 * seconds for one benchmark in all, or 0. There is no deadline. */
survey_rules survey_rules_for_history(double each, int jobs);

/* Measures `bouts`, which the caller has found and may have thinned out. */
void survey_run(survey *sweep, const survey_rules *rules);

/* Google Benchmark's JSON, with "spar_left_out" in its context. */
json_t *survey_json(const survey *sweep);

void survey_free(survey *sweep);
