#include "history/history.h"

#include "base/heap.h"
#include "base/text.h"
#include "bench/stats/judgement.h"
#include "bench/stats/timings.h"

#include <math.h>
#include <string.h>

static char *column_required(sqlite3_stmt *row, int column) {
    char *text = column_copy(row, column);
    return text ? text : heap_copy("");
}

static int compare_integers(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

/* Runs go by date. Those of one machine and suite whose commits git has placed then swap places
 * among themselves, to follow the commits. */
static void load_runs(database *store, history *past) {
    sqlite3_stmt *rows = database_query(
        store,
        "WITH ranked AS (SELECT *, row_number() OVER (ORDER BY date, id) AS place,"
        "  row_number() OVER (kind ORDER BY date, id) AS by_date,"
        "  row_number() OVER (kind ORDER BY position, date, id) AS by_commit"
        " FROM (SELECT *, position NOT NULL AS placed FROM runs)"
        " WINDOW kind AS (PARTITION BY machine_id, suite, placed)),"
        " dated AS (SELECT place, row_number() OVER (ORDER BY machine_id, suite, placed, by_date) "
        "AS n FROM ranked),"
        " committed AS (SELECT *, row_number() OVER (ORDER BY machine_id, suite, placed, "
        "by_commit) AS n FROM ranked)"
        " SELECT id, machine_id, date, program, commit_id, compiler || ' ' || coalesce(flags, ''),"
        " suite, source = 'nightly', project, part NOT NULL, counting,"
        " iif(instr(part, '/'), part, NULL), coalesce(nullif(commit_hash, ''), commit_id), is_dirty"
        " FROM committed JOIN dated USING (n) ORDER BY dated.place",
        "");
    while (database_next(store, rows)) {
        past->runs = heap_grow(past->runs, past->run_count, sizeof *past->runs);
        past->runs[past->run_count++] = (stored_run){.id = sqlite3_column_int64(rows, 0),
                                                     .machine = sqlite3_column_int64(rows, 1),
                                                     .date = column_required(rows, 2),
                                                     .program = column_copy(rows, 3),
                                                     .commit = column_copy(rows, 4),
                                                     .build = column_required(rows, 5),
                                                     .suite = column_required(rows, 6),
                                                     .is_night = sqlite3_column_int(rows, 7),
                                                     .project = column_copy(rows, 8),
                                                     .is_part = sqlite3_column_int(rows, 9),
                                                     .counting = sqlite3_column_int(rows, 10),
                                                     .shard = column_copy(rows, 11),
                                                     .hash = column_copy(rows, 12),
                                                     .is_dirty = sqlite3_column_int(rows, 13)};
    }
}

/* Two machines of one name are told apart by what else is known of them. */
static void load_machines(database *store, history *past) {
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT id, name, name || iif(count(*) OVER (PARTITION BY name) = 1, '', ' (' ||"
        " coalesce(nullif(rtrim(iif(cpu = '', '', cpu || ', ') || iif(cpus = 0, '', cpus || ' "
        "CPUs, ')"
        " || isa, ', '), ''), 'unknown CPU') || ')') FROM machines ORDER BY id",
        "");
    while (database_next(store, rows)) {
        past->machines = heap_grow(past->machines, past->machine_count, sizeof *past->machines);
        past->machines[past->machine_count++] = (stored_machine){
            sqlite3_column_int64(rows, 0), column_required(rows, 1), column_required(rows, 2)};
    }
}

static int by_machine_id(const void *left, const void *right) {
    return compare_integers(((const stored_machine *)left)->id,
                            ((const stored_machine *)right)->id);
}

const stored_machine *history_machine(const history *past, int64_t id) {
    static const stored_machine deleted = {0, "unnamed", "unnamed"};
    const stored_machine *found =
        past->machine_count == 0
            ? NULL
            : bsearch(&(stored_machine){id}, past->machines, past->machine_count,
                      sizeof *past->machines, by_machine_id);
    return found ? found : &deleted;
}

bool runs_are_alike(const stored_run *a, const stored_run *b) {
    return a->machine == b->machine && strcmp(a->suite, b->suite) == 0;
}

bool runs_are_apart(const stored_run *a, const stored_run *b) {
    return a->shard && b->shard && strcmp(a->shard, b->shard) != 0 &&
           strcmp(strchr(a->shard, '/'), strchr(b->shard, '/')) == 0;
}

bool runs_share_code(const stored_run *a, const stored_run *b) {
    return a->hash && b->hash && strcmp(a->hash, b->hash) == 0 && a->is_dirty == b->is_dirty;
}

const char *run_name(const stored_run *run) {
    return run->commit ? run->commit : run->date;
}

size_t runs_through(const history *past, int64_t id) {
    size_t count = id ? past->run_count : 0;
    while (count > 0 && past->runs[count - 1].id != id) {
        count--;
    }
    return count;
}

static void load_series(database *store, history *past) {
    sqlite3_stmt *rows =
        database_query(store,
                       "SELECT id, machine_id, name, suite, workload, metric, "
                       "alerted_run, accepted_run, command, is_counter, is_cost FROM series"
                       " WHERE NOT is_retired ORDER BY id",
                       "");
    while (database_next(store, rows)) {
        char *name = column_required(rows, 5);
        metric measured =
            sqlite3_column_int(rows, 9) ? metric_of_counter(name) : metric_named(name);
        measured = sqlite3_column_int(rows, 10) ? metric_as_cost(measured) : measured;
        free(name);
        past->series = heap_grow(past->series, past->series_count, sizeof *past->series);
        past->series[past->series_count++] =
            (series){.id = sqlite3_column_int64(rows, 0),
                     .machine = history_machine(past, sqlite3_column_int64(rows, 1)),
                     .name = column_required(rows, 2),
                     .suite = column_required(rows, 3),
                     .workload = column_required(rows, 4),
                     .command = column_copy(rows, 8),
                     .gauge.metric = measured,
                     .alerted_before = runs_through(past, sqlite3_column_int64(rows, 6)),
                     .accepted_before = runs_through(past, sqlite3_column_int64(rows, 7))};
    }
}

static int by_id(const void *left, const void *right) {
    return compare_integers(((const series *)left)->id, ((const series *)right)->id);
}

int series_group_order(const series *a, const series *b) {
    int order = compare_integers(a->machine->id, b->machine->id);
    order = order ? order : strcmp(a->suite, b->suite);
    return order ? order : metric_order(a->gauge.metric, b->gauge.metric);
}

static int by_group(const void *left, const void *right) {
    int order = series_group_order(left, right);
    return order ? order : by_id(left, right);
}

static void load_points(database *store, history *past, size_t run) {
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT series_id, value, coalesce(spread, ?1), max(repetitions, 1), amount,"
        " spread IS NULL, iterations FROM"
        " (SELECT * FROM readings WHERE run_id = ?2 UNION ALL"
        " SELECT run_id, series_id, seconds, spread, repetitions FROM results WHERE run_id = ?2)"
        " LEFT JOIN work USING (run_id, series_id) WHERE value = 0 OR value BETWEEN 1e-30 AND 1e30",
        "fi", UNKNOWN_SPREAD, past->runs[run].id);
    while (database_next(store, rows)) {
        series wanted = {.id = sqlite3_column_int64(rows, 0)};
        series *line = bsearch(&wanted, past->series, past->series_count, sizeof wanted, by_id);
        /* One count of instructions is as good as many. */
        bool is_count =
            line && line->gauge.metric == METRIC_INSTRUCTIONS && sqlite3_column_int(rows, 5);
        double spread = is_count ? 0 : fmin(1, sqlite3_column_double(rows, 2));
        double variance =
            M_PI_2 * spread * spread / sqlite3_column_double(rows, 3); /* of a median */
        if (line &&
            (sqlite3_column_double(rows, 1) > 0 || !metric_is_built_in(line->gauge.metric))) {
            line->points = heap_grow(line->points, line->count, sizeof *line->points);
            line->points[line->count++] =
                (point){run,
                        sqlite3_column_double(rows, 1),
                        variance,
                        {sqlite3_column_double(rows, 4), sqlite3_column_double(rows, 6)},
                        sqlite3_column_int(rows, 5)};
        }
    }
}

/* A run that did not say how much work it did is taken to have done as much as the next. */
static void scale_to_present_work(series *line) {
    double factor = 1;
    work_done later = {0};
    for (size_t i = line->count; i-- > 0;) {
        point *each = &line->points[i];
        factor *= work_factor(line->name, each->work, later);
        later = later.amount == 0 || work_differs(each->work, later) ? each->work : later;
        each->value *= factor;
    }
}

static void series_free(series *line) {
    free(line->name);
    free(line->suite);
    free(line->workload);
    free(line->command);
    free(line->points);
}

char *series_key(const series *line, metric measured) {
    return heap_format("%lld %d %zu %s%s", (long long)line->machine->id, measured,
                       strlen(line->suite), line->suite, line->name);
}

/* Of a benchmark's workloads on one machine, keeps the one that was timed last. */
static void drop_superseded(history *past) {
    json_t *places = json_object();
    size_t kept = 0;
    for (size_t i = 0; i < past->series_count; i++) {
        series line = past->series[i];
        char *key = series_key(&line, line.gauge.metric);
        const json_t *place = json_object_get(places, key);
        if (line.count == 0) {
            series_free(&line);
        } else if (!place) {
            json_object_set_new_nocheck(places, key, json_integer((json_int_t)kept));
            past->series[kept++] = line;
        } else {
            series *rival = &past->series[json_integer_value(place)];
            const char *reason = workload_difference(rival->workload, line.workload);
            bool is_later = series_last(&line)->run > series_last(rival)->run;
            series_free(is_later ? rival : &line);
            *rival = is_later ? line : *rival;
            rival->restart_reason = reason;
        }
        free(key);
    }
    past->series_count = kept;
    json_decref(places);
}

history history_load(database *store) {
    history past = {0};
    load_machines(store, &past);
    load_runs(store, &past);
    load_series(store, &past);
    if (past.series_count > 0) {
        for (size_t run = 0; run < past.run_count; run++) {
            load_points(store, &past, run);
        }
        drop_superseded(&past);
        qsort(past.series, past.series_count, sizeof *past.series, by_group);
    }
    for (size_t i = 0; i < past.series_count; i++) {
        scale_to_present_work(&past.series[i]);
    }
    return past;
}

void history_free(history *past) {
    for (size_t i = 0; i < past->machine_count; i++) {
        free(past->machines[i].name);
        free(past->machines[i].label);
    }
    for (size_t i = 0; i < past->run_count; i++) {
        free(past->runs[i].date);
        free(past->runs[i].program);
        free(past->runs[i].commit);
        free(past->runs[i].hash);
        free(past->runs[i].build);
        free(past->runs[i].suite);
        free(past->runs[i].project);
        free(past->runs[i].shard);
    }
    for (size_t i = 0; i < past->series_count; i++) {
        series_free(&past->series[i]);
    }
    free(past->machines);
    free(past->runs);
    free(past->series);
    *past = (history){0};
}

bool series_times(const series *line, const char *solver) {
    const char *slash = strchr(line->name, '/');
    return workload_is_digest(line->workload) && slash && starts_with(slash + 1, solver) &&
           slash[1 + strlen(solver)] == '/';
}

/* A run that did not record its build, as those of an earlier release did not, had the same. */
bool build_changed(const history *past, const series *line, size_t at) {
    const char *before = past->runs[line->points[at - 1].run].build;
    const char *after = past->runs[line->points[at].run].build;
    return before[0] && after[0] && strcmp(before, after) != 0;
}

static int by_run(const void *left, const void *right) {
    size_t a = ((const point *)left)->run;
    size_t b = ((const point *)right)->run;
    return (a > b) - (a < b);
}

const point *series_at(const series *line, size_t run) {
    return bsearch(&(point){.run = run}, line->points, line->count, sizeof(point), by_run);
}
