#include "history/record.h"

#include "base/hash/hash.h"
#include "bench/stats/date.h"
#include "history/stored_rules.h"

#include <string.h>

static const char *or_else(const char *text, const char *fallback) {
    return text ? text : fallback;
}

/* Of the figures rather than the bytes, so that reformatting a file does not make it a new run.
 * It takes in only what version 1 of the history did, where a file has that. */
static label fingerprint(const timings *sweep) {
    uint64_t hash = hash_string(or_else(sweep->host, ""), (uint64_t)sweep->date);
    hash = hash_string(or_else(sweep->commit, ""), hash_string(or_else(sweep->cpu, ""), hash));
    for (size_t i = 0; i < sweep->count; i++) {
        const timing *measured = &sweep->items[i];
        if (timings_lead(sweep, measured->name) != measured) {
            continue;
        }
        const char *digest = workload_is_digest(measured->workload) ? measured->workload : "";
        hash = hash_string(measured->name, hash_string(digest, hash));
        hash = hash_bytes(&measured->aggregates, sizeof measured->aggregates, hash);
        for (size_t each = 0; each < measured->count; each++) {
            hash = hash_bytes(&measured->repetitions[each].value, sizeof(double), hash);
        }
    }
    return format_hash(hash);
}

static const char *suite_of(const timings *sweep, const run_origin *origin) {
    return or_else(origin->suite, or_else(sweep->suite, or_else(sweep->program, "")));
}

const char *run_machine_name(const timings *sweep, const run_origin *origin) {
    return or_else(origin->machine, or_else(sweep->host, UNNAMED_MACHINE));
}

int64_t find_recorded_run(database *store, const timings *sweep, const run_origin *origin) {
    label print = fingerprint(sweep);
    label date = format_date(origin->date);
    /* The failures have to match too, which the fingerprint leaves out. */
    return DATABASE_RUN(
        store,
        "SELECT runs.id FROM runs JOIN machines ON machines.id = machine_id"
        " WHERE fingerprint = ? AND coalesce(commit_id = ?, 1)"
        " AND coalesce(date = ?, 1) AND coalesce(name = ?, 1) AND coalesce(suite = ?, 1)"
        " AND coalesce(program = ?, 1) AND (?7 OR ?8 = (SELECT count(*) FROM failures WHERE run_id "
        "= runs.id))",
        "ssssssii", print.text, origin->commit, origin->date ? date.text : NULL, origin->machine,
        or_else(origin->suite, sweep->suite), sweep->program,
        (int64_t)(sweep->date && sweep->count), (int64_t)json_object_size(sweep->failures));
}

/* A night without timings has not learnt its CPU, and belongs to the last machine of its name. The
 * updates that change nothing make RETURNING give the id of a row that is already there. */
static int64_t machine_id(database *store, const timings *sweep, const run_origin *origin) {
    const char *name = run_machine_name(sweep, origin);
    int64_t last = sweep->processes > 0 || sweep->count > 0
                       ? 0
                       : DATABASE_RUN(store,
                                      "SELECT machine_id FROM runs JOIN machines ON machines.id = "
                                      "machine_id WHERE name = ?"
                                      " ORDER BY source = 'nightly' DESC, runs.id DESC LIMIT 1",
                                      "s", name);
    return last ? last
                : DATABASE_RUN(store,
                               "INSERT INTO machines (name, cpu, cpus, isa) VALUES (?, ?, ?, ?)"
                               " ON CONFLICT DO UPDATE SET cpus = cpus RETURNING id",
                               "ssis", name, or_else(sweep->cpu, ""), (int64_t)sweep->cpus,
                               or_else(sweep->isa, ""));
}

/* The run that is being recorded. */
typedef struct new_run {
    int64_t id, machine;
    const char *suite, *program;
    bool is_project;
} new_run;

/* Version 1 had no suites, so its series got their program's name, or none. Such a series goes on
 * under the suite of the first run that has its benchmark, unless that is another program's. */
static int64_t series_id(database *store, const new_run *run, const timing *measured,
                         const char *workload) {
    if (measured->metric == METRIC_WALL_TIME) {
        DATABASE_RUN(store,
                     "UPDATE OR IGNORE series SET suite = ?4, suite_is_guessed = 0"
                     " WHERE machine_id = ?1 AND name = ?2 AND workload = ?3 AND suite_is_guessed"
                     " AND (suite IN ('', ?4, ?5) OR substr(suite, -length(?5) - 1) = '\\' || ?5)",
                     "issss", run->machine, measured->name, workload, run->suite, run->program);
    }
    return DATABASE_RUN(
        store,
        "INSERT INTO series (machine_id, name, workload, suite, metric, command, is_counter) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET command = ?6, is_counter = ?7 RETURNING id",
        "isssssi", run->machine, measured->name, workload, run->suite,
        metric_name(measured->metric), measured->command,
        (int64_t)metric_is_counter(measured->metric));
}

/* A project's command goes on in the series that it began in, which earlier releases kept without
 * its text. Once it is edited, it has a series of its own. */
static char *workload_of(database *store, const new_run *run, const timing *measured) {
    bool is_edited =
        run->is_project && measured->command &&
        DATABASE_RUN(store,
                     "SELECT count(*) FROM series WHERE machine_id = ? AND name = ?"
                     " AND workload = '' AND suite = ? AND command != ?",
                     "isss", run->machine, measured->name, run->suite, measured->command) > 0;
    return is_edited ? heap_format(WORKLOAD_COMMAND "%s",
                                   format_hash(hash_string(measured->command, 0)).text)
                     : heap_copy(or_else(measured->workload, ""));
}

static void record_timing(database *store, const new_run *run, const timing *measured) {
    bool is_wall = measured->metric == METRIC_WALL_TIME;
    char *workload = workload_of(store, run, measured);
    int64_t series = series_id(store, run, measured, workload);
    free(workload);
    DATABASE_RUN(store,
                 is_wall ? "INSERT INTO results VALUES (?, ?, ?, ?, ?)"
                         : "INSERT INTO readings VALUES (?, ?, ?, ?, ?)",
                 "iifff", run->id, series, timing_median(measured), timing_spread(measured),
                 timing_repetitions(measured));
    if (measured->work > 0) {
        DATABASE_RUN(store, "INSERT INTO work VALUES (?, ?, ?)", "iif", run->id, series,
                     measured->work);
    }
    for (size_t i = 0; is_wall && i < measured->count; i++) {
        const repetition *each = &measured->repetitions[i];
        DATABASE_RUN(store, "INSERT INTO repetitions VALUES (?, ?, ?, ?, ?)", "iiiif", run->id,
                     series, (int64_t)i, (int64_t)each->process, each->value);
    }
}

static void record_failure(database *store, const new_run *run, const char *name,
                           const char *message) {
    DATABASE_RUN(store, "INSERT OR IGNORE INTO failures (run_id, name, message) VALUES (?, ?, ?)",
                 "iss", run->id, name, message);
}

/* A command that used to exit with 0 and now does not has failed, however fast it was about it. */
static bool has_begun_to_fail(database *store, const new_run *run, const timing *measured) {
    return timing_exits_badly(measured) &&
           DATABASE_RUN(store,
                        "SELECT count(*) FROM series WHERE machine_id = ? AND name = ? AND "
                        "workload = '' AND suite = ?",
                        "iss", run->machine, measured->name, run->suite) > 0;
}

int64_t record_run(database *store, const timings *sweep, const run_origin *origin) {
    new_run run = {.machine = machine_id(store, sweep, origin),
                   .suite = suite_of(sweep, origin),
                   .program = sweep->program,
                   .is_project = origin->project != NULL};
    int64_t own_date = sweep->date ? sweep->date : origin->fallback_date;
    label date = format_date(origin->date ? origin->date : own_date);
    label print = fingerprint(sweep);
    run.id = DATABASE_RUN(store,
                          "INSERT INTO runs (machine_id, date, source, program, commit_id,"
                          " compiler, flags, fingerprint, suite, project, is_dirty, part, counting)"
                          " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                          "isssssssssisi", run.machine, date.text, origin->source, sweep->program,
                          or_else(origin->commit, sweep->commit), sweep->compiler, sweep->flags,
                          print.text, run.suite, origin->project, (int64_t)origin->is_dirty,
                          origin->part, (int64_t)sweep->counting);
    for (const timing *item = sweep->items; item < sweep->items + sweep->count; item++) {
        if (has_begun_to_fail(store, &run, item)) {
            record_failure(store, &run, item->name, item->workload + strlen(WORKLOAD_CONDITION));
        } else {
            record_timing(store, &run, item);
        }
    }
    const char *name = NULL;
    json_t *message = NULL;
    json_object_foreach(sweep->failures, name, message) {
        record_failure(store, &run, name, json_string_value(message));
    }
    if (origin->rules) {
        rules_store(store, run.suite, origin->rules);
    }
    return run.id;
}

void record_unchecked(database *store, int64_t run, const unchecked_list *list) {
    for (const unchecked_item *item = list->items; item < list->items + list->count; item++) {
        DATABASE_RUN(store, "INSERT INTO unchecked VALUES (?, ?, ?, ?)", "isss", run,
                     unchecked_kind_name(item->kind), item->what, item->why);
    }
}
