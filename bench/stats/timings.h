/* The timings of one sweep. */
#pragma once

#include "base/heap.h"
#include "base/json/json.h"
#include "bench/stats/metric.h"
#include "bench/stats/work.h"

/* A workload is the digest of what was timed, or one of these conditions, which start with a mark
 * that no digest has. Values under different workloads cannot be compared. */
#define WORKLOAD_CONDITION "="
#define WORKLOAD_UNDIVIDED_THREADS WORKLOAD_CONDITION "undivided threads"
#define WORKLOAD_EXIT_STATUS WORKLOAD_CONDITION "exit status "
#define WORKLOAD_COMMAND WORKLOAD_CONDITION "command "

#define COMMAND_EDITED "its command was edited, so the two sides do other work"

typedef struct repetition {
    double value;
    int process; /* which of the sweep's processes timed it, from 0; never decreases */
} repetition;

/* What a file without the repetitions gives instead; 0 where it does not say. */
typedef struct aggregates {
    double median, mean, deviation, count;
} aggregates;

/* What tells benchmarks of one name apart: a Go package, a test case, or an executable. */
typedef struct scope {
    char *name;       /* or NULL */
    bool is_binding;  /* the same name in another scope is always another benchmark */
    bool is_repeated; /* the file holds several runs of it */
    int place;        /* among those of its name in the file, from 1 */
} scope;

/* One metric of one benchmark. */
typedef struct timing {
    char *name;
    metric metric;
    char *workload; /* or NULL */
    work_done work;
    scope scope;
    char *command; /* what a tool ran, if the benchmark goes by another name; or NULL */
    repetition *repetitions;
    size_t count;
    aggregates aggregates;
} timing;

/* A figure that earlier releases read otherwise, and so stored in another series. */
typedef struct correction {
    char *old_name;
    metric old_metric;
    char *name; /* NULL if it is no benchmark at all */
    metric metric;
    double factor; /* from the stored values to today's */
} correction;

/* It owns its strings, any of which may be NULL. Start from {0}. */
typedef struct timings {
    char *host, *cpu, *isa;
    int cpus;
    char *program; /* the name of the executable, or "hyperfine" */
    char *commit, *compiler, *flags;
    char *suite;        /* if the file names one */
    int64_t date;       /* 0 if unknown */
    char *unclear_date; /* what the file gives, if that could be read in several ways or none */
    int processes;
    bool only_failures; /* the last file was refused only because all its benchmarks failed */
    bool took_turns;    /* its nth process for a benchmark ran next to the other side's nth */
    bool is_counted;    /* its instructions are exact counts, of which one is enough */
    int counting;  /* which of spar's ways of counting gave them; 0 for the first, or another tool's
                    */
    timing *items; /* each has at least one usable time */
    size_t count;
    json_t *index;        /* from a name to the places in `items` of its metrics, in their order */
    string_list warnings; /* of what was skipped, failed or is doubtful */
    json_t *warned;       /* the same, as a set */
    json_t *failures;     /* from the name of a benchmark that failed to its message */
    struct timings *runs; /* of a file that holds a whole history; none of them holds one */
    size_t run_count;
    correction *corrections;
    size_t correction_count;
} timings;

const timing *timings_find(const timings *sweep, const char *name, metric measured);

/* The same, but it is added if it is not there. The next addition may move it. */
timing *timings_enter(timings *sweep, const char *name, metric measured);

/* Adds what one more process gave for this metric of this benchmark, as a single value. */
timing *timings_add_value(timings *sweep, const char *name, metric measured, double value);

/* The same for a timing from another sweep, which counts as its median. */
void timings_add_median(timings *sweep, const char *name, const timing *measured);
void timings_add_medians(timings *sweep, const timings *more);

/* Adds the processes of another sweep of the same build, which is then fit only to be freed. */
void timings_merge(timings *sweep, timings *more);

/* Keeps the first message that a benchmark is given. */
void timings_add_failure(timings *sweep, const char *name, const char *message);
void timings_add_failures(timings *sweep, const timings *more);

/* Copies the names. */
void timings_add_correction(timings *sweep, correction added);

/* `names` is an object from old names to new ones, which no other benchmark of the sweep has. */
void timings_rename(timings *sweep, const json_t *names);

/* Whether a row of Google Benchmark's JSON has a key of this name for something other than a
 * counter. */
bool is_row_key(const char *key);

/* As Google Benchmark's JSON, in which each process is a repetition. */
json_t *timings_to_json(const timings *sweep);

/* The benchmark's metrics, from the leading one on; NULL past the last. */
const timing *timings_nth(const timings *sweep, const char *name, size_t place);

/* The benchmark's leading metric; NULL if the sweep has no value for it. */
const timing *timings_lead(const timings *sweep, const char *name);

size_t timings_benchmark_count(const timings *sweep);
void timings_free(timings *sweep);

/* The median of each process that timed it, for the caller to free. */
double *timing_by_process(const timing *measured, size_t *processes);

/* Keeps the first usable amount, for a metric that grows with the work. */
void timing_keep_work(timing *measured, work_done work);

/* Whether it is of a command whose usual exit status is not 0. */
bool timing_exits_badly(const timing *measured);

bool workload_is_digest(const char *workload);

/* Why values under these two workloads, either of which may be NULL, cannot be compared; or NULL.
 */
const char *workload_difference(const char *before, const char *after);

/* Each process has one vote, however many repetitions it made. */
double timing_median(const timing *measured);

/* The robust standard deviation of one repetition, as a fraction; NAN if it cannot be known. */
double timing_spread(const timing *measured);

double timing_repetitions(const timing *measured);
