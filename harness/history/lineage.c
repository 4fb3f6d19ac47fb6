#include "history/lineage.h"

#include "bench/stats/namesakes.h"
#include "history/unshuffle.h"

#include <math.h>
#include <string.h>

#define IN_SET " machine_id = ?1 AND suite = ?2"

/* How much nearer, as a logarithm, another series' time has to be than that at a benchmark's place.
 */
#define PLACE_BONUS 0.1

static void retire(const series_set *set, const char *name) {
    DATABASE_RUN(set->store, "UPDATE series SET is_retired = 1 WHERE" IN_SET " AND name = ?3",
                 "iss", set->machine, set->suite, name);
}

/* Another metric is judged otherwise, and may show old steps. Those are not the next run's doing.
 */
static void convert_values(database *store, int64_t series, const correction *fix) {
    if (fix->metric != fix->old_metric) {
        DATABASE_RUN(store,
                     "UPDATE series SET alerted_run = (SELECT run_id FROM readings JOIN runs ON "
                     "runs.id = run_id"
                     " WHERE series_id = ?1 ORDER BY date DESC LIMIT 1) WHERE id = ?1",
                     "i", series);
    }
    DATABASE_RUN(store, "UPDATE readings SET value = value * ? WHERE series_id = ?", "fi",
                 fix->factor, series);
    if (fix->metric == METRIC_WALL_TIME) {
        DATABASE_RUN(store, "INSERT INTO results SELECT * FROM readings WHERE series_id = ?", "i",
                     series);
        DATABASE_RUN(store, "DELETE FROM readings WHERE series_id = ?", "i", series);
    }
}

static void correct(const series_set *set, const timings *sweep, const correction *fix) {
    int64_t series = timings_find(sweep, fix->old_name, fix->old_metric) && fix->factor == 1
                         ? 0
                         : DATABASE_RUN(set->store,
                                        "SELECT id FROM series WHERE" IN_SET
                                        " AND name = ?3 AND metric = ?4 AND is_inherited",
                                        "isss", set->machine, set->suite, fix->old_name,
                                        metric_name(fix->old_metric));
    if (series && !fix->name) {
        retire(set, fix->old_name);
    } else if (series && DATABASE_RUN(set->store,
                                      "UPDATE OR IGNORE series SET name = ?, metric = ?,"
                                      " is_inherited = 0 WHERE id = ? RETURNING id",
                                      "ssi", fix->name, metric_name(fix->metric), series)) {
        convert_values(set->store, series, fix);
    }
}

/* A benchmark of the sweep, or a series without a scope, among those of one name. */
typedef struct namesake {
    char *name;
    const scope *within; /* NULL for a series */
    int place;
    double seconds; /* a series' last */
    int64_t series; /* of its wall time; 0 for a benchmark until it is paired */
    bool is_paired;
} namesake;

typedef struct namesakes {
    namesake *items;
    size_t count;
} namesakes;

static void add_namesake(namesakes *list, namesake added) {
    list->items = heap_grow(list->items, list->count, sizeof added);
    list->items[list->count++] = added;
}

static void namesakes_free(namesakes *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
    }
    free(list->items);
}

static namesakes stored_namesakes(const series_set *set, const char *base) {
    namesakes stored = {0};
    sqlite3_stmt *rows = database_query(
        set->store,
        "SELECT name, iif(name = ?3, 1, CAST(substr(name, length(?3) + 3) AS INTEGER)),"
        " (SELECT seconds FROM results WHERE series_id = id ORDER BY run_id DESC LIMIT 1), id"
        " FROM series WHERE" IN_SET " AND name >= ?3 AND name < ?3 || ' $'"
        " AND (name = ?3 OR name > ?3 || ' #') AND metric = 'wall_time' AND scope IS NULL"
        " AND NOT is_retired",
        "iss", set->machine, set->suite, base);
    while (database_next(set->store, rows)) {
        add_namesake(&stored,
                     (namesake){column_copy(rows, 0), NULL, sqlite3_column_int(rows, 1),
                                sqlite3_column_double(rows, 2), sqlite3_column_int64(rows, 3)});
    }
    return stored;
}

/* Go runs packages in one order, so the places hold while their number does. Otherwise a benchmark
 * may have come or gone, or they may be shuffled, and only the times can tell. */
static double distance(const namesake *today, const namesake *stored, bool are_as_many) {
    double apart = fmin(fabs(log(today->seconds / stored->seconds)), 100);
    bool is_in_order = are_as_many && today->within->is_binding && !today->within->is_repeated;
    return (is_in_order ? 0 : apart) + (today->place == stored->place ? 0 : PLACE_BONUS);
}

static void adopt_nearest(const series_set *set, namesakes *today, namesakes *stored) {
    namesake *heir = NULL;
    namesake *series = NULL;
    double least = INFINITY;
    for (size_t at = 0; at < today->count; at++) {
        namesake *a = &today->items[at];
        for (namesake *b = stored->items; !a->is_paired && b < stored->items + stored->count; b++) {
            double apart = b->is_paired ? INFINITY : distance(a, b, today->count == stored->count);
            if (apart < least) {
                least = apart;
                heir = a;
                series = b;
            }
        }
    }
    if (heir) {
        heir->is_paired = series->is_paired = true;
        heir->series = series->series;
        DATABASE_RUN(
            set->store,
            "UPDATE OR IGNORE series SET name = ?4, scope = ?5 WHERE" IN_SET " AND name = ?3",
            "issss", set->machine, set->suite, series->name, heir->name, heir->within->name);
    }
}

static void sort_out(database *store, const namesakes *today) {
    mixed_series *lines = heap_zeroed(today->count, sizeof *lines);
    size_t count = 0;
    for (size_t i = 0; i < today->count; i++) {
        if (today->items[i].is_paired && !today->items[i].within->is_binding) {
            lines[count++] = (mixed_series){today->items[i].series, today->items[i].seconds};
        }
    }
    if (count > 1) {
        unshuffle(store, lines, count);
    }
    free(lines);
}

/* Earlier releases knew namesakes only by their places, as NAME and "NAME #2", and took each
 * further run of a package for one. */
static void adopt(const series_set *set, const timings *sweep, const char *base,
                  const json_t *places) {
    namesakes today = {0};
    bool is_repeated = false;
    for (size_t i = 0; i < json_array_size(places); i++) {
        const timing *item = &sweep->items[json_integer_value(json_array_get(places, i))];
        add_namesake(&today, (namesake){name_with_scope(item->name, item->scope.name), &item->scope,
                                        item->scope.place, timing_median(item)});
        is_repeated |= item->scope.is_repeated;
    }
    namesakes stored = stored_namesakes(set, base);
    for (size_t i = 0; i < today.count && i < stored.count; i++) {
        adopt_nearest(set, &today, &stored);
    }
    sort_out(set->store, &today);
    for (size_t i = 0; is_repeated && i < stored.count; i++) {
        if (!stored.items[i].is_paired) {
            retire(set, stored.items[i].name);
        }
    }
    namesakes_free(&today);
    namesakes_free(&stored);
}

static bool has_series(const series_set *set, const char *name, const char *scope_name) {
    char *bare = name_without_scope(name, scope_name);
    bool has = DATABASE_RUN(set->store,
                            "SELECT count(*) FROM series WHERE" IN_SET
                            " AND name IN (?3, ?3 || ' (' || ?4 || ')') AND scope = ?4",
                            "isss", set->machine, set->suite, bare, scope_name);
    free(bare);
    return has;
}

/* Without its scope or its number. The caller frees it. */
static char *base_name(const char *name, const char *scope_name) {
    char *base = scope_name ? name_without_scope(name, scope_name) : heap_copy(name);
    char *mark = strrchr(base, '#');
    if (mark && mark > base && mark[-1] == ' ' && parse_unsigned(mark + 1, &(uint64_t){0})) {
        mark[-1] = '\0';
    }
    return base;
}

static void adopt_unscoped(const series_set *set, const timings *sweep) {
    json_t *groups = json_object();
    for (size_t at = 0; at < sweep->count; at++) {
        const timing *item = &sweep->items[at];
        if (item->scope.name && item->metric == METRIC_WALL_TIME &&
            !has_series(set, item->name, item->scope.name)) {
            char *base = base_name(item->name, item->scope.name);
            if (!json_object_get(groups, base)) {
                json_object_set_new_nocheck(groups, base, json_array());
            }
            json_array_append_new(json_object_get(groups, base), json_integer((json_int_t)at));
            free(base);
        }
    }
    const char *base = NULL;
    json_t *places = NULL;
    json_object_foreach(groups, base, places) {
        adopt(set, sweep, base, places);
    }
    json_decref(groups);
}

/* Another benchmark that has the name makes way, by taking its own scope into it. If the scope does
 * not bind and has no series, that one is this benchmark, whose test case has been renamed. */
void lineage_follow_scope(const series_set *set, const char *name, const scope *within) {
    char *bare = name_without_scope(name, within->name);
    bool is_known = has_series(set, name, within->name);
    DATABASE_RUN(
        set->store,
        "UPDATE OR IGNORE series SET name = name || ' (' || coalesce(scope, 'earlier') || ')'"
        " WHERE" IN_SET " AND name = ?3 AND scope IS NOT ?4 AND (?5 OR (?6 AND scope NOT NULL))",
        "isssii", set->machine, set->suite, name, within->name, (int64_t)is_known,
        (int64_t)within->is_binding);
    DATABASE_RUN(set->store,
                 "UPDATE OR IGNORE series SET name = ?3 WHERE" IN_SET
                 " AND name IN (?5, ?5 || ' (' || ?4 || ')') AND name != ?3 AND scope = ?4",
                 "issss", set->machine, set->suite, name, within->name, bare);
    DATABASE_RUN(set->store,
                 "UPDATE series SET scope = ?4 WHERE" IN_SET " AND name = ?3 AND scope IS NOT ?4",
                 "isss", set->machine, set->suite, name, within->name);
    free(bare);
}

void lineage_follow(const series_set *set, const timings *sweep) {
    for (size_t i = 0; i < sweep->correction_count; i++) {
        correct(set, sweep, &sweep->corrections[i]);
    }
    adopt_unscoped(set, sweep);
    for (size_t at = 0; at < sweep->count; at++) {
        const timing *item = &sweep->items[at];
        if (item->scope.name && timings_lead(sweep, item->name) == item) {
            lineage_follow_scope(set, item->name, &item->scope);
        }
    }
}

/* With 12 digits, whichever way the unit was multiplied in. */
static char *time_key(const char *name, const char *scope_name, double seconds) {
    char *base = base_name(name, scope_name);
    char *key = heap_format("%.11e %s", seconds, base);
    free(base);
    return key;
}

static void add_times(json_t *times, const char *name, const timing *item) {
    for (size_t i = 0; i <= item->count; i++) {
        char *key = time_key(name, item->scope.name,
                             i < item->count ? item->repetitions[i].value : timing_median(item));
        json_object_set_new_nocheck(times, key, json_true());
        free(key);
    }
}

/* A row that is read otherwise today stands in it by its name alone, for any time. */
json_t *lineage_times(const timings *sweep) {
    json_t *times = json_object();
    for (size_t at = 0; at < sweep->count; at++) {
        const timing *item = &sweep->items[at];
        if (item->metric == METRIC_WALL_TIME) {
            add_times(times, item->name, item);
        }
    }
    for (size_t at = 0; at < sweep->correction_count; at++) {
        const correction *fix = &sweep->corrections[at];
        if (!timings_lead(sweep, fix->old_name)) {
            json_object_set_new_nocheck(times, fix->old_name, json_true());
        }
        if (fix->name) {
            json_object_set_new_nocheck(times, fix->name, json_true());
        }
    }
    return times;
}

bool lineage_is_same_run(database *store, int64_t run, const json_t *times) {
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT name, scope, coalesce(repetitions.seconds, results.seconds) FROM results"
        " JOIN series ON id = series_id LEFT JOIN repetitions USING (run_id, series_id)"
        " WHERE run_id = ?",
        "i", run);
    size_t shared = 0;
    bool is_same = true;
    while (is_same && database_next(store, rows)) {
        const char *name = (const char *)sqlite3_column_text(rows, 0);
        char *key = time_key(name, (const char *)sqlite3_column_text(rows, 1),
                             sqlite3_column_double(rows, 2));
        shared += json_object_get(times, key) != NULL;
        is_same = json_object_get(times, key) || json_object_get(times, name);
        free(key);
    }
    sqlite3_reset(rows);
    return is_same && shared > 0;
}
