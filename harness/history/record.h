/* Adding a run and its timings to the history. */
#pragma once

#include "bench/stats/gauge.h"
#include "bench/stats/timings.h"
#include "history/database.h"
#include "result/unchecked.h"

/* The machine of a run that names none. */
#define UNNAMED_MACHINE "unnamed"

/* What the user says of a run; where it is given, it overrides what the sweep says of itself. */
typedef struct run_origin {
    const char *source; /* "nightly", or the imported file */
    const char *machine, *commit, *suite;
    const char *project; /* the file that describes it, as it was named; or NULL */
    const char *part; /* if it did not try every benchmark: "I/N" for a shard, else ""; or NULL */
    const rule_list *rules; /* by which its suite is to be judged from now on; or NULL */
    int64_t date;
    int64_t fallback_date; /* if neither has one */
    bool is_dirty;         /* a project's tree had changes beyond the commit */
} run_origin;

/* The id of a stored run with these very timings, if nothing in `origin` says that it is another;
 * otherwise 0. */
int64_t find_recorded_run(database *store, const timings *sweep, const run_origin *origin);

const char *run_machine_name(const timings *sweep, const run_origin *origin);

/* Returns the run's id. The sweep may be empty. */
int64_t record_run(database *store, const timings *sweep, const run_origin *origin);

void record_unchecked(database *store, int64_t run, const unchecked_list *list);
