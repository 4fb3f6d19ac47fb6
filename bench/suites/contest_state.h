/* What a contest is asked, and what it has measured so far. */
#pragma once

#include "bench/suites/bouts.h"
#include "bench/suites/counting.h"
#include "bench/stats/comparison.h"

typedef struct contest_rules {
    selection chosen;
    effort how;
    bool by_instructions; /* and what cannot be counted, by time */
    thresholds least;
    uint64_t fewest_rounds, most_rounds;
    double seconds;   /* for its turns; after them, only the first three rounds are still run */
    int jobs;         /* for counting */
    bool explains;    /* count a regression's functions, even if it was found by time */
    bool counts_once; /* even a change, where something else will bear it out */
    bool is_strict;   /* a process that fails ends the contest */
} contest_rules;

enum {
    OLD_SIDE,
    NEW_SIDE,
    SIDES
};

/* One bout on both sides, either of which may lack it. */
typedef struct rivals {
    bout *sides[SIDES];
    count_job counted[SIDES];
    bool is_being_timed;
    bool is_too_slow; /* a process of its was cut short */
    double seconds;   /* spent on timing it */
    char *note;       /* for its verdict */
} rivals;

typedef struct contest {
    contest_rules rules;
    bout_list bouts[SIDES]; /* with the suites that could not be listed */
    rivals *pairs;
    size_t count;
    timings results[SIDES];
    comparison compared;
    bool was_cut; /* by a deadline or an interrupt, so the verdicts may rest on too little */
} contest;
