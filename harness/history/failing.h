/* Benchmarks that report an error instead of a time. */
#pragma once

#include "history/history.h"

typedef struct failing_benchmark {
    char *name, *message;
    const stored_run *since, *last; /* the ends of its unbroken row of failures */
    const stored_run *fixed;        /* the run after that row; or NULL */
    bool reported;                  /* in any run of that row */
    bool is_advisory;
} failing_benchmark;

typedef struct failing_list {
    failing_benchmark *items;
    size_t count;
} failing_list;

/* Those that failed in the last run of their suite on their machine. */
failing_list failing_load(database *store, const history *past);

/* The rows of failures that have ended, the latest first. */
failing_list failing_load_fixed(database *store, const history *past);
void failing_mark_reported(database *store, const failing_benchmark *benchmark);
void failing_free(failing_list *list);
