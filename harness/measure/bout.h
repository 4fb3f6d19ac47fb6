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

typedef enum bout_outcome {
    BOUT_DONE,
    BOUT_FAILED, /* see `error` */
    BOUT_CUT,    /* by the deadline or an interrupt */
} bout_outcome;
