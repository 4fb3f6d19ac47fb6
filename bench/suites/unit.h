/* A unit of benchmarks is what one process measures: one benchmark of a suite, or the whole of a
 * suite that cannot be asked for one. A process of its own keeps a crash from costing any other
 * benchmark, and makes each run an independent observation. */
#pragma once

#include "bench/stats/timings.h"
#include "target/project.h"

/* Which benchmarks to take. {0} takes them all. */
typedef struct selection {
    const string_list *suites; /* if it has any */
    const char *filter;        /* for whole names */
    const string_list *names;  /* whole names */
    const string_list *except; /* likewise */
} selection;

/* How to run one process. */
typedef struct effort {
    double each;                     /* seconds to spend on timing; 0 for the usual */
    int repetitions;                 /* 0 to choose */
    size_t inputs;                   /* for a spar program; 0 to choose */
    const char *out;                 /* where a spar program keeps its findings */
    const string_list *spar_options; /* more for its `bench`, as the user typed them */
    double longest;  /* for one process, after which it is cut short; 0 for no limit */
    double deadline; /* on clock_seconds, when the process is stopped */
} effort;

/* What a first run has shown to suit a benchmark. Both sides of a comparison get the same. */
typedef struct calibration {
    bool is_known;
    int repetitions;
    size_t inputs;
} calibration;

typedef struct bench_unit {
    char *name;      /* the suite's, a slash and its own; or the suite's alone */
    const char *own; /* within `name`; NULL for a whole suite */
    project *owner;
    target *suite;
    calibration tuned;
    double seconds; /* that its last process took, or had when it was cut short */
    /* What earlier nights know of it, and what this sweep adds. */
    int64_t last_turn;    /* the run in which it last had one; 0 for never */
    double usual_seconds; /* 0 if unknown */
    bool had_turn;
} bench_unit;

typedef enum unit_outcome {
    UNIT_DONE,
    UNIT_FAILED, /* see `error` */
    UNIT_BROKEN, /* likewise, but it is the machine's fault and not the benchmark's */
    UNIT_CUT,    /* by a limit on its time, or an interrupt */
} unit_outcome;

/* Whether a process that was cut short had hung, and was not merely short of time. */
static inline bool has_hung(double seconds, double usual_seconds) {
    const double least_seconds = 2;
    const double least_slowdown = 20;
    return usual_seconds > 0 && seconds >= least_seconds + least_slowdown * usual_seconds;
}
