#include "history/record.h"

#include "base/hash/hash.h"
#include "bench/stats/date.h"
#include "history/lineage.h"
#include "history/stored_rules.h"

#include <string.h>

static const char *or_else(const char *text, const char *fallback) {
    return text ? text : fallback;
}

/* Of the figures rather than the bytes, so that reformatting a file does not make it a new run.
 * Of the built-in metrics it takes in only the leading one, as version 1 of the history did.
 * Earlier releases knew no others, so theirs is the one without `with_own`. */
static label fingerprint(const timings *sweep, bool with_own) {
    uint64_t hash = hash_string(or_else(sweep->host, ""), (uint64_t)sweep->date);
    hash = hash_string(or_else(sweep->commit, ""), hash_string(or_else(sweep->cpu, ""), hash));
    for (size_t i = 0; i < sweep->count; i++) {
        const timing *measured = &sweep->items[i];
        bool is_own = !metric_is_built_in(measured->metric);
        if (is_own ? !with_own : timings_lead(sweep, measured->name) != measured) {
            continue;
        }
        hash = is_own ? hash_string(metric_name(measured->metric), hash) : hash;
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

/* Earlier releases read some files otherwise, so their fingerprints may not match. A run of a file
 * that holds many is known by its date and commit, and any other by its times. */
static int64_t find_inherited_run(database *store, const timings *sweep, const run_origin *origin) {
    int64_t moment = origin->date ? origin->date : sweep->date;
    label date = format_date(moment);
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT runs.id FROM runs JOIN machines ON machines.id = machine_id WHERE is_inherited"
        " AND coalesce(commit_id = ?1, ?1 IS NULL) AND coalesce(date = ?, 1) AND coalesce(name = "
        "?, 1)"
        " AND coalesce(suite = ?, 1) AND coalesce(program = ?, 1)",
        "sssss", or_else(origin->commit, sweep->commit), moment ? date.text : NULL,
        or_else(origin->machine, sweep->host), or_else(origin->suite, sweep->suite),
        sweep->program);
    json_t *times = NULL;
    int64_t found = 0;
    while (!found && database_next(store, rows)) {
        int64_t run = sqlite3_column_int64(rows, 0);
        times = times ? times : lineage_times(sweep);
        found = sweep->suite || lineage_is_same_run(store, run, times) ? run : 0;
    }
    sqlite3_reset(rows);
    json_decref(times);
    return found;
}

int64_t find_recorded_run(database *store, const timings *sweep, const run_origin *origin) {
    label print = fingerprint(sweep, true);
    label old_print = fingerprint(sweep, false);
    label date = format_date(origin->date);
    /* The failures have to match too, which the fingerprint leaves out. */
    int64_t run = DATABASE_RUN(
        store,
        "SELECT runs.id FROM runs JOIN machines ON machines.id = machine_id"
        " WHERE fingerprint IN (?1, ?2) AND (fingerprint = ?1 OR is_inherited)"
        " AND coalesce(commit_id = ?3, 1) AND coalesce(date = ?4, 1) AND coalesce(name = ?5, 1)"
        " AND coalesce(suite = ?6, 1) AND coalesce(program = ?7, 1)"
        " AND (?8 OR ?9 = (SELECT count(*) FROM failures WHERE run_id = runs.id))",
        "sssssssii", print.text, old_print.text, origin->commit, origin->date ? date.text : NULL,
        origin->machine, or_else(origin->suite, sweep->suite), sweep->program,
        (int64_t)(sweep->date && sweep->count), (int64_t)json_object_size(sweep->failures));
    return run ? run : find_inherited_run(store, sweep, origin);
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
        "INSERT INTO series (machine_id, name, workload, suite, metric, command, is_counter, "
        "is_cost,"
        " scope) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET command = ?6,"
        " is_counter = ?7, is_cost = max(is_cost, ?8), is_inherited = 0, is_retired = 0 RETURNING "
        "id",
        "isssssiis", run->machine, measured->name, workload, run->suite,
        metric_name(measured->metric), measured->command,
        (int64_t)metric_is_counter(measured->metric), (int64_t)metric_is_cost(measured->metric),
        measured->scope.name);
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
    if (measured->work.amount > 0) {
        DATABASE_RUN(store, "INSERT INTO work VALUES (?, ?, ?, ?)", "iiff", run->id, series,
                     measured->work.amount, measured->work.iterations);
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
    /* Nothing else tells apart two nights without timings, on shards that began together. */
    label print = sweep->count || sweep->failures
                      ? fingerprint(sweep, true)
                      : format_hash((uint64_t)DATABASE_RUN(store, "SELECT random()", ""));
    run.id = DATABASE_RUN(store,
                          "INSERT INTO runs (machine_id, date, source, program, commit_id,"
                          " compiler, flags, fingerprint, suite, project, is_dirty, part, counting)"
                          " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                          "isssssssssisi", run.machine, date.text, origin->source, sweep->program,
                          or_else(origin->commit, sweep->commit), sweep->compiler, sweep->flags,
                          print.text, run.suite, origin->project, (int64_t)origin->is_dirty,
                          origin->part, (int64_t)sweep->counting);
    lineage_follow(&(series_set){store, run.machine, run.suite}, sweep);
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
