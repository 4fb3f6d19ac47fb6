/* The stored timings, in memory. */
#pragma once

#include "history/database.h"

typedef struct stored_run {
    int64_t id, machine;
    char *date;
    char *program, *commit; /* optional */
    char *build;            /* the compiler and its flags; may be empty */
} stored_run;

typedef struct point {
    size_t run; /* its place in the history's runs */
    double seconds;
    double variance; /* of log(seconds), as far as the repetitions show it */
} point;

/* One benchmark on one machine, with the workload that it had last. */
typedef struct series {
    int64_t id, machine;
    char *name, *machine_name;
    point *points; /* oldest first; at least one */
    size_t count;
    bool has_digest;       /* as only spar's own benchmarks do */
    bool workload_changed; /* earlier results exist, and are left out */
    /* Runs whose place is below these were seen by a night that failed, or by `accept`. */
    size_t alerted_before, accepted_before;
} series;

typedef struct history {
    stored_run *runs; /* by date */
    size_t run_count;
    series *series; /* by machine, then as first recorded */
    size_t series_count;
} history;

history history_load(database *store);
void history_free(history *past);

/* Whether it is one of spar's own benchmarks, with this SOLVER in PROBLEM/SOLVER/FAMILY/SIZE. */
bool series_times(const series *line, const char *solver);

/* The series' point in that very run, or NULL. */
const point *series_at(const series *line, size_t run);

static inline const point *series_last(const series *line) {
    return &line->points[line->count - 1];
}
