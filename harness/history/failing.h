/* Benchmarks that report an error instead of a time. */
#pragma once

#include "history/history.h"

/* One that failed in the last run of its suite on its machine. */
typedef struct failing_benchmark {
    char *name, *message;
    const stored_run *since, *last; /* the ends of its unbroken row of failures */
    bool reported;                  /* in any run of that row */
    bool is_advisory;
} failing_benchmark;

typedef struct failing_list {
    failing_benchmark *items;
    size_t count;
} failing_list;

failing_list failing_load(database *store, const history *past);
void failing_mark_reported(database *store, const failing_benchmark *benchmark);
void failing_free(failing_list *list);
