/* The timings of one sweep, from Google Benchmark's or hyperfine's JSON. */
#pragma once

#include "base/heap.h"
#include "json/json.h"

typedef struct repetition {
    double seconds;
    int process; /* which of the sweep's processes timed it, from 0; never decreases */
} repetition;

typedef struct timing {
    char *name;
    char *workload; /* the digest of what was timed, or NULL */
    repetition *repetitions;
    size_t count;
    /* What a file with aggregates alone gives instead; 0 where it does not say. */
    struct {
        double median, mean, deviation, count;
    } aggregates;
} timing;

/* It owns its strings, any of which may be NULL. Start from {0}. */
typedef struct timings {
    char *host, *cpu, *isa;
    int cpus;
    char *program; /* the name of the executable, or "hyperfine" */
    char *commit, *compiler, *flags;
    int64_t date; /* 0 if unknown */
    int processes;
    bool took_turns; /* its nth process for a benchmark ran next to the other side's nth */
    timing *items;   /* each has at least one usable time */
    size_t count;
    json_t *index;        /* from a name to its place in `items` */
    string_list left_out; /* "NAME: why", for what was skipped or failed */
} timings;

/* Adds the results of one more process to `sweep`. `source` names the bytes in errors. A document
 * without a single usable time is an error. Free the sweep whatever the outcome. */
bool timings_parse(timings *sweep, const char *bytes, size_t length, const char *source,
                   failure *error);
bool timings_read(timings *sweep, const char *path, failure *error);

/* The same for a document that is already parsed. */
bool timings_add(timings *sweep, const json_t *document, const char *source, failure *error);

const timing *timings_find(const timings *sweep, const char *name);
void timings_free(timings *sweep);

/* The median of each process that timed it, for the caller to free. */
double *timing_by_process(const timing *measured, size_t *processes);

/* In seconds. Each process has one vote, however many repetitions it made. */
double timing_median(const timing *measured);

/* The robust standard deviation of one repetition, as a fraction; NAN if it cannot be known. */
double timing_spread(const timing *measured);

double timing_repetitions(const timing *measured);
