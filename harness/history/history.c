#include "history/history.h"

#include "base/heap.h"
#include "base/text.h"
#include "timings/judgement.h"

#include <math.h>
#include <string.h>

static char *column_required(sqlite3_stmt *row, int column) {
    char *text = column_copy(row, column);
    return text ? text : heap_copy("");
}

static void load_runs(database *store, history *past) {
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT id, machine_id, date, program, commit_id, compiler || ' ' || coalesce(flags, '')"
        " FROM runs ORDER BY date, id",
        "");
    while (database_next(store, rows)) {
        past->runs = heap_grow(past->runs, past->run_count, sizeof *past->runs);
        past->runs[past->run_count++] = (stored_run){
            sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1), column_required(rows, 2),
            column_copy(rows, 3),          column_copy(rows, 4),          column_required(rows, 5)};
    }
}

/* How many runs there are up to and including this one; 0 if there is no such run. */
static size_t runs_through(const history *past, int64_t id) {
    size_t count = id ? past->run_count : 0;
    while (count > 0 && past->runs[count - 1].id != id) {
        count--;
    }
    return count;
}

static void load_series(database *store, history *past) {
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT series.id, machine_id, series.name, machines.name, alerted_run, accepted_run,"
        " workload != ''"
        " FROM series JOIN machines ON machines.id = machine_id ORDER BY series.id",
        "");
    while (database_next(store, rows)) {
        past->series = heap_grow(past->series, past->series_count, sizeof *past->series);
        past->series[past->series_count++] =
            (series){.id = sqlite3_column_int64(rows, 0),
                     .machine = sqlite3_column_int64(rows, 1),
                     .name = column_required(rows, 2),
                     .machine_name = column_required(rows, 3),
                     .has_digest = sqlite3_column_int(rows, 6),
                     .alerted_before = runs_through(past, sqlite3_column_int64(rows, 4)),
                     .accepted_before = runs_through(past, sqlite3_column_int64(rows, 5))};
    }
}

static int by_id(const void *left, const void *right) {
    int64_t a = ((const series *)left)->id;
    int64_t b = ((const series *)right)->id;
    return (a > b) - (a < b);
}

static int by_machine(const void *left, const void *right) {
    int64_t a = ((const series *)left)->machine;
    int64_t b = ((const series *)right)->machine;
    return a != b ? (a > b) - (a < b) : by_id(left, right);
}

static void load_points(database *store, history *past, size_t run) {
    sqlite3_stmt *rows =
        database_query(store,
                       "SELECT series_id, seconds, coalesce(spread, ?), max(repetitions, 1)"
                       " FROM results WHERE run_id = ? AND seconds BETWEEN 1e-30 AND 1e30",
                       "fi", UNKNOWN_SPREAD, past->runs[run].id);
    while (database_next(store, rows)) {
        series wanted = {.id = sqlite3_column_int64(rows, 0)};
        series *line = bsearch(&wanted, past->series, past->series_count, sizeof wanted, by_id);
        double spread = fmin(1, sqlite3_column_double(rows, 2));
        double variance =
            M_PI_2 * spread * spread / sqlite3_column_double(rows, 3); /* of a median */
        if (line) {
            line->points = heap_grow(line->points, line->count, sizeof *line->points);
            line->points[line->count++] = (point){run, sqlite3_column_double(rows, 1), variance};
        }
    }
}

static void series_free(series *line) {
    free(line->name);
    free(line->machine_name);
    free(line->points);
}

/* Of a benchmark's workloads on one machine, keeps the one that was timed last. */
static void drop_superseded(history *past) {
    json_t *places = json_object();
    size_t kept = 0;
    for (size_t i = 0; i < past->series_count; i++) {
        series line = past->series[i];
        char *key = heap_format("%lld %s", (long long)line.machine, line.name);
        const json_t *place = json_object_get(places, key);
        if (line.count == 0) {
            series_free(&line);
        } else if (!place) {
            json_object_set_new_nocheck(places, key, json_integer((json_int_t)kept));
            past->series[kept++] = line;
        } else {
            series *rival = &past->series[json_integer_value(place)];
            bool is_later = series_last(&line)->run > series_last(rival)->run;
            series_free(is_later ? rival : &line);
            *rival = is_later ? line : *rival;
            rival->workload_changed = true;
        }
        free(key);
    }
    past->series_count = kept;
    json_decref(places);
}

history history_load(database *store) {
    history past = {0};
    load_runs(store, &past);
    load_series(store, &past);
    if (past.series_count > 0) {
        for (size_t run = 0; run < past.run_count; run++) {
            load_points(store, &past, run);
        }
        drop_superseded(&past);
        qsort(past.series, past.series_count, sizeof *past.series, by_machine);
    }
    return past;
}

void history_free(history *past) {
    for (size_t i = 0; i < past->run_count; i++) {
        free(past->runs[i].date);
        free(past->runs[i].program);
        free(past->runs[i].commit);
        free(past->runs[i].build);
    }
    for (size_t i = 0; i < past->series_count; i++) {
        series_free(&past->series[i]);
    }
    free(past->runs);
    free(past->series);
    *past = (history){0};
}

bool series_times(const series *line, const char *solver) {
    const char *slash = strchr(line->name, '/');
    return line->has_digest && slash && starts_with(slash + 1, solver) &&
           slash[1 + strlen(solver)] == '/';
}

static int by_run(const void *left, const void *right) {
    size_t a = ((const point *)left)->run;
    size_t b = ((const point *)right)->run;
    return (a > b) - (a < b);
}

const point *series_at(const series *line, size_t run) {
    return bsearch(&(point){.run = run}, line->points, line->count, sizeof(point), by_run);
}
