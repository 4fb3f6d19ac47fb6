#include "history/record.h"

#include "base/hash.h"
#include "timings/date.h"

static const char *or_else(const char *text, const char *fallback) {
    return text ? text : fallback;
}

/* Of the figures rather than the bytes, so that reformatting a file does not make it a new run. */
static label fingerprint(const timings *sweep) {
    uint64_t hash = hash_string(or_else(sweep->host, ""), (uint64_t)sweep->date);
    hash = hash_string(or_else(sweep->commit, ""), hash_string(or_else(sweep->cpu, ""), hash));
    for (size_t i = 0; i < sweep->count; i++) {
        const timing *measured = &sweep->items[i];
        hash = hash_string(measured->name, hash_string(or_else(measured->workload, ""), hash));
        hash = hash_bytes(&measured->aggregates, sizeof measured->aggregates, hash);
        for (size_t each = 0; each < measured->count; each++) {
            hash = hash_bytes(&measured->repetitions[each].seconds, sizeof(double), hash);
        }
    }
    return format_hash(hash);
}

bool run_is_recorded(database *store, const timings *sweep, const run_origin *origin) {
    label print = fingerprint(sweep);
    label date = format_date(origin->date);
    return DATABASE_RUN(store,
                        "SELECT count(*) FROM runs JOIN machines ON machines.id = machine_id"
                        " WHERE fingerprint = ? AND coalesce(commit_id = ?, 1)"
                        " AND coalesce(date = ?, 1) AND coalesce(name = ?, 1)",
                        "ssss", print.text, origin->commit, origin->date ? date.text : NULL,
                        origin->machine) > 0;
}

/* The updates that change nothing make RETURNING give the id of a row that is already there. */
static int64_t machine_id(database *store, const timings *sweep, const run_origin *origin) {
    return DATABASE_RUN(store,
                        "INSERT INTO machines (name, cpu, cpus, isa) VALUES (?, ?, ?, ?)"
                        " ON CONFLICT DO UPDATE SET cpus = cpus RETURNING id",
                        "ssis", or_else(origin->machine, or_else(sweep->host, "unnamed")),
                        or_else(sweep->cpu, ""), (int64_t)sweep->cpus, or_else(sweep->isa, ""));
}

static int64_t series_id(database *store, int64_t machine, const timing *measured) {
    return DATABASE_RUN(store,
                        "INSERT INTO series (machine_id, name, workload) VALUES (?, ?, ?)"
                        " ON CONFLICT DO UPDATE SET alerted_run = alerted_run RETURNING id",
                        "iss", machine, measured->name, or_else(measured->workload, ""));
}

static void record_timing(database *store, int64_t run, int64_t series, const timing *measured) {
    DATABASE_RUN(store, "INSERT INTO results VALUES (?, ?, ?, ?, ?)", "iifff", run, series,
                 timing_median(measured), timing_spread(measured), timing_repetitions(measured));
    for (size_t i = 0; i < measured->count; i++) {
        const repetition *each = &measured->repetitions[i];
        DATABASE_RUN(store, "INSERT INTO repetitions VALUES (?, ?, ?, ?, ?)", "iiiif", run, series,
                     (int64_t)i, (int64_t)each->process, each->seconds);
    }
}

int64_t record_run(database *store, const timings *sweep, const run_origin *origin) {
    int64_t machine = machine_id(store, sweep, origin);
    int64_t own_date = sweep->date ? sweep->date : origin->fallback_date;
    label date = format_date(origin->date ? origin->date : own_date);
    label print = fingerprint(sweep);
    int64_t run = DATABASE_RUN(
        store,
        "INSERT INTO runs (machine_id, date, source, program, commit_id,"
        " compiler, flags, fingerprint) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        "isssssss", machine, date.text, origin->source, sweep->program,
        or_else(origin->commit, sweep->commit), sweep->compiler, sweep->flags, print.text);
    for (size_t i = 0; i < sweep->count; i++) {
        record_timing(store, run, series_id(store, machine, &sweep->items[i]), &sweep->items[i]);
    }
    return run;
}
