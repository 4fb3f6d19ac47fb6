/* A bout is what one process measures: one benchmark of a suite, or the whole of a suite that
 * cannot be asked for one. A process of its own keeps a crash from costing any other benchmark, and
 * makes each run an independent observation. */
#pragma once

#include "project/project.h"
#include "timings/timings.h"

/* Which benchmarks to take. {0} takes them all. */
typedef struct selection {
    const string_list *suites; /* if it has any */
    const char *filter;        /* for whole names */
    const string_list *names;  /* whole names */
} selection;

/* How to run one process. */
typedef struct effort {
    double each;                     /* seconds to spend on timing; 0 for the usual */
    int repetitions;                 /* 0 to choose */
    size_t inputs;                   /* for a spar program; 0 to choose */
    const string_list *spar_options; /* more for a spar program's `bench` */
    double deadline;                 /* on clock_seconds, when the process is stopped */
} effort;

/* What a first run has shown to suit a benchmark. Both sides of a comparison get the same. */
typedef struct calibration {
    bool is_known;
    int repetitions;
    size_t inputs;
} calibration;

typedef struct bout {
    char *name;      /* the suite's, a slash and its own; or the suite's alone */
    const char *own; /* within `name`; NULL for a whole suite */
    const project *owner;
    const benchmark_suite *suite;
    calibration tuned;
} bout;

/* Start from {0}. */
typedef struct bout_list {
    bout *items;
    size_t count;
    string_list faults;  /* "SUITE: cause" for each suite that could not be listed */
    failure first_fault; /* the same as an error */
} bout_list;

/* Adds the bouts of a project that has been built. They borrow from it. */
void bouts_find(bout_list *found, const project *built, const selection *chosen, double deadline);
void bouts_free(bout_list *found);

/* Whether the benchmark of this whole name is measured by the bout. */
bool bout_covers(const bout *match, const char *name);

/* Whether its first run would only calibrate and warm up. */
bool bout_needs_first_run(const bout *match);

typedef enum bout_outcome {
    BOUT_DONE,
    BOUT_FAILED, /* see `error` */
    BOUT_CUT,    /* by the deadline or an interrupt */
} bout_outcome;

/* Runs one process, and adds to `into` one value for each metric of each chosen benchmark. */
bout_outcome bout_time(bout *match, const selection *chosen, const effort *how, timings *into,
                       failure *error);
