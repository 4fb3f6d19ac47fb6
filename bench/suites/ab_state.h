/* What an A/B test is asked, and what it has measured so far. */
#pragma once

#include "bench/stats/comparison.h"
#include "bench/suites/counting.h"
#include "bench/suites/units.h"

typedef struct ab_rules {
    selection chosen;
    effort how;
    bool by_instructions; /* and what cannot be counted, by time */
    thresholds least;
    const char *focus; /* the one metric that is asked about, if the benchmark has it; or NULL */
    uint64_t fewest_rounds, most_rounds;
    double seconds;   /* for its turns; after them, only the first three rounds are still run */
    int jobs;         /* for counting */
    bool explains;    /* count a regression's functions, even if it was found by time */
    bool counts_once; /* even a change, where something else will bear it out */
    bool is_strict;   /* a process that fails ends the A/B test */
} ab_rules;

enum {
    OLD_SIDE,
    NEW_SIDE,
    SIDES
};

/* One unit on both sides, either of which may lack it. */
typedef struct unit_pair {
    bench_unit *sides[SIDES];
    count_job counted[SIDES];
    bool is_being_timed;
    bool is_too_slow; /* a process of its was cut short */
    double seconds;   /* spent on timing it */
    char *note;       /* for its verdict */
} unit_pair;

typedef struct ab_test {
    ab_rules rules;
    unit_list units[SIDES]; /* with the suites that could not be listed */
    unit_pair *pairs;
    size_t count;
    timings results[SIDES];
    comparison compared;
    bool was_cut; /* by a deadline or an interrupt, so the verdicts may rest on too little */
} ab_test;
