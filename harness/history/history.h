/* The stored timings, in memory. */
#pragma once

#include "bench/stats/gauge.h"
#include "bench/stats/work.h"
#include "history/database.h"

typedef struct stored_machine {
    int64_t id;
    char *name;
    char *label; /* the name, with its CPU if another machine has the same name */
} stored_machine;

typedef struct stored_run {
    int64_t id, machine;
    char *date;
    char *program, *commit; /* optional */
    char *hash;    /* the commit in full where git has known it, and otherwise as it was given */
    char *build;   /* the compiler and its flags; may be empty */
    char *suite;   /* may be empty */
    char *project; /* the file of the project that it measured; or NULL */
    int counting;  /* as in its timings */
    bool is_night;
    bool is_dirty; /* its tree had changes beyond the commit */
    bool is_part;  /* it did not try every benchmark */
    char *shard;   /* as "I/N"; or NULL */
} stored_run;

typedef struct point {
    size_t run;      /* its place in the history's runs */
    double value;    /* scaled to the series' present work, if that has changed */
    double variance; /* of log(value), as far as the repetitions show it */
    work_done work;
    bool is_single; /* it was measured once, without repetitions */
} point;

/* One metric of one benchmark on one machine, with the workload that it had last. */
typedef struct series {
    int64_t id;
    const stored_machine *machine;
    char *name, *suite, *workload;
    char *command; /* what hyperfine ran under that name; or NULL */
    gauge gauge;   /* only its metric, until a review applies the rules */
    point *points; /* oldest first; at least one */
    size_t count;
    const char *restart_reason; /* why earlier results are left out; or NULL */
    /* Runs whose place is below these were seen by a run that raised an alarm, or by `accept`. */
    size_t alerted_before, accepted_before;
} series;

typedef struct history {
    stored_machine *machines;
    size_t machine_count;
    stored_run *runs; /* by commit where git has told their order, and otherwise by date */
    size_t run_count;
    series *series; /* by group, then as first recorded */
    size_t series_count;
} history;

history history_load(database *store);
void history_free(history *past);

const stored_machine *history_machine(const history *past, int64_t id);

/* Whether they are of one suite on one machine. */
bool runs_are_alike(const stored_run *a, const stored_run *b);

/* Whether they are different shards of one night's work, and so say nothing of each other. */
bool runs_are_apart(const stored_run *a, const stored_run *b);

/* Whether they are of one commit, and both with or both without changes beyond it. */
bool runs_share_code(const stored_run *a, const stored_run *b);

/* Its commit, or without one its date. */
const char *run_name(const stored_run *run);

/* How many runs there are up to and including the one with this id; 0 if there is none. */
size_t runs_through(const history *past, int64_t id);

/* Orders groups, each of which is one metric of one suite on one machine; 0 within a group. */
int series_group_order(const series *a, const series *b);

/* Names that metric of the series' benchmark, uniquely in a history. The caller frees it. */
char *series_key(const series *line, metric measured);

/* Whether it is one of spar's own benchmarks, with this SOLVER in PROBLEM/SOLVER/FAMILY/SIZE. */
bool series_times(const series *line, const char *solver);

/* Whether the point at this place has another compiler or other flags than the one before it. */
bool build_changed(const history *past, const series *line, size_t at);

/* The series' point in that very run, or NULL. */
const point *series_at(const series *line, size_t run);

static inline const point *series_last(const series *line) {
    return &line->points[line->count - 1];
}
