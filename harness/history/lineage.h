/* Keeping a benchmark in its series when what it is called changes: as a namesake comes or goes, or
 * because an earlier release read its file otherwise. */
#pragma once

#include "bench/stats/timings.h"
#include "history/database.h"

/* The series of one suite on one machine. */
typedef struct series_set {
    database *store;
    int64_t machine;
    const char *suite;
} series_set;

/* Makes the stored series of the sweep's benchmarks go by the names and metrics that it has for
 * them. */
void lineage_follow(const series_set *set, const timings *sweep);

/* The same for one benchmark that has a scope. */
void lineage_follow_scope(const series_set *set, const char *name, const scope *within);

/* Whether an earlier release stored this run from the file that the sweep is of, whatever it then
 * called the benchmarks or passed over. */
bool lineage_is_same_run(database *store, int64_t run, const json_t *times);

/* The sweep's times, as that takes them. */
json_t *lineage_times(const timings *sweep);
