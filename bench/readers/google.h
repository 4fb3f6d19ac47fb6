/* A row of Google Benchmark's, which means the same in its JSON and on its console. */
#pragma once

#include "bench/readers/reading.h"

typedef struct google_row {
    const char *name;
    const char *aggregate;  /* NULL for a repetition */
    const char *workload;   /* optional */
    double values[METRICS]; /* 0 or NAN for what it lacks */
    json_t *counters;       /* an object of numbers, by their names; or NULL */
    double iterations;
    double repetitions; /* that an aggregate stands for */
    bool is_spars;      /* so `work` is known, and there need be no time */
    work_done work;
} google_row;

/* Sorts a counter into the row, as one of the built-in metrics if it is that. */
void google_take_counter(google_row *row, const char *name, double value);

/* Adds the row, and frees its counters. */
void google_add_row(reading *from, google_row *row);

/* Adds one more value of a row that has been added. */
timing *google_add_value(reading *from, const google_row *row, metric measured, double value);

/* A row, in a file that does not say which are statistics of others. */
typedef struct google_listed {
    const char *name;
    double iterations;     /* NAN if unknown */
    const char *statistic; /* the end of the name, such as "mean"; NULL for a benchmark */
} google_listed;

/* Sets each `statistic`. A name alone does not tell, since a benchmark may be called BM_blur_cv. */
void google_find_statistics(google_listed *rows, size_t count);

/* Whether it is one that Google Benchmark makes by itself, such as "mean". */
bool google_is_usual(const char *statistic);

/* The name of the benchmark that the row is of, for the caller to free. */
char *google_benchmark_of(const google_listed *row);

/* Earlier releases went by the name alone. Notes what they made of the row, if that was wrong. */
void google_correct(timings *sweep, const google_listed *row);
