/* A row of Google Benchmark's, which means the same in its JSON and on its console. */
#pragma once

#include "bench/readers/reading.h"

typedef struct google_row {
    const char *name;
    const char *aggregate;  /* NULL for a repetition */
    const char *workload;   /* optional */
    double values[METRICS]; /* 0 or NAN for what it lacks */
    double repetitions;     /* that an aggregate stands for */
    bool knows_work;        /* so it is not to be worked out from a rate */
    double work;
} google_row;

void google_add_row(reading *from, const google_row *row);

/* Cuts a suffix such as "_mean" off the name, and returns that aggregate; or NULL. */
const char *google_cut_aggregate(char *name);
