#include "history/unshuffle.h"

#include <math.h>

/* An order is taken only if it leaves this share, at most, of the moves to the next run. One
 * benchmark that overtakes another leaves them all. */
#define CLEARLY_NEARER 0.5

typedef struct stored_time {
    double seconds, spread, repetitions;
} stored_time;

static int compare_reals(double a, double b) {
    return (a > b) - (a < b);
}

static int by_present_time(const void *left, const void *right) {
    return compare_reals(((const mixed_series *)left)->seconds,
                         ((const mixed_series *)right)->seconds);
}

static int by_stored_time(const void *left, const void *right) {
    return compare_reals(((const stored_time *)left)->seconds,
                         ((const stored_time *)right)->seconds);
}

/* False unless the run has a summary for each series, which is all that Catch2 gives. */
static bool load_times(database *store, int64_t run, const mixed_series *lines, size_t count,
                       stored_time *times) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        sqlite3_stmt *row = database_query(
            store,
            "SELECT seconds, spread, repetitions FROM results WHERE run_id = ?1 AND series_id = ?2"
            " AND spread NOT NULL AND NOT EXISTS"
            " (SELECT 1 FROM repetitions WHERE run_id = ?1 AND series_id = ?2)",
            "ii", run, lines[i].id);
        while (database_next(store, row)) {
            times[found++] =
                (stored_time){sqlite3_column_double(row, 0), sqlite3_column_double(row, 1),
                              sqlite3_column_double(row, 2)};
        }
    }
    return found == count;
}

static double total_move(const mixed_series *lines, const stored_time *times, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += fabs(log(times[i].seconds / lines[i].seconds));
    }
    return total;
}

/* Each series' `seconds` is that of the following run, and becomes this one's. */
static void settle_run(database *store, int64_t run, mixed_series *lines, size_t count,
                       stored_time *times) {
    qsort(lines, count, sizeof *lines, by_present_time);
    if (!load_times(store, run, lines, count, times)) {
        return;
    }
    double as_stored = total_move(lines, times, count);
    qsort(times, count, sizeof *times, by_stored_time);
    bool is_mixed = total_move(lines, times, count) < CLEARLY_NEARER * as_stored;
    for (size_t i = 0; is_mixed && i < count; i++) {
        DATABASE_RUN(store,
                     "UPDATE results SET seconds = ?, spread = ?, repetitions = ?"
                     " WHERE run_id = ? AND series_id = ?",
                     "fffii", times[i].seconds, times[i].spread, times[i].repetitions, run,
                     lines[i].id);
    }
    load_times(store, run, lines, count, times);
    for (size_t i = 0; i < count; i++) {
        lines[i].seconds = times[i].seconds;
    }
}

void unshuffle(database *store, mixed_series *lines, size_t count) {
    json_t *runs = database_json(
        store, database_query(store,
                              "SELECT id FROM runs JOIN results ON run_id = id WHERE series_id = ?"
                              " ORDER BY date DESC, id DESC",
                              "i", lines[0].id));
    stored_time *times = heap_zeroed(count, sizeof *times);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        settle_run(store, (int64_t)member_count(json_array_get(runs, i), "id"), lines, count,
                   times);
    }
    free(times);
    json_decref(runs);
}
