#include "history/failing.h"

#include "base/heap.h"
#include "history/stored_rules.h"

/* Whether `later` takes the place of `run`, as far as their failures go. */
static bool follows(const stored_run *later, const stored_run *run) {
    return runs_are_alike(later, run) && !runs_are_apart(later, run);
}

/* The run that follows this one; or NULL. */
static const stored_run *next_run(const history *past, const stored_run *run) {
    for (const stored_run *later = run + 1; later < past->runs + past->run_count; later++) {
        if (follows(later, run)) {
            return later;
        }
    }
    return NULL;
}

/* The run that this one follows; or NULL. */
static const stored_run *previous_run(const history *past, const stored_run *run) {
    for (size_t at = (size_t)(run - past->runs); at-- > 0;) {
        if (follows(run, &past->runs[at])) {
            return &past->runs[at];
        }
    }
    return NULL;
}

static void trace_back(database *store, const history *past, failing_benchmark *benchmark) {
    for (const stored_run *run = benchmark->last; run; run = previous_run(past, run)) {
        sqlite3_stmt *row =
            database_query(store, "SELECT reported FROM failures WHERE run_id = ? AND name = ?",
                           "is", run->id, benchmark->name);
        if (!database_next(store, row)) {
            return;
        }
        benchmark->reported |= sqlite3_column_int(row, 0) != 0;
        benchmark->since = run;
    }
}

/* With a `next` run, those that it measured without the failure. A name may be a whole suite's. */
static void add_failures_of(database *store, const stored_run *run, const stored_run *next,
                            failing_list *list) {
    sqlite3_stmt *rows =
        database_query(store,
                       "SELECT name, message FROM failures WHERE run_id = ?1"
                       " AND name NOT IN (SELECT name FROM failures WHERE run_id = ?2)"
                       " AND (?2 = 0 OR EXISTS (SELECT 1 FROM series WHERE id IN"
                       " (SELECT series_id FROM results WHERE run_id = ?2"
                       " UNION SELECT series_id FROM readings WHERE run_id = ?2)"
                       " AND instr(series.name || '/', failures.name || '/') = 1))",
                       "ii", run->id, next ? next->id : 0);
    while (database_next(store, rows)) {
        rule_list rules = rules_load(store, run->suite);
        list->items = heap_grow(list->items, list->count, sizeof *list->items);
        list->items[list->count++] = (failing_benchmark){
            column_copy(rows, 0),
            column_copy(rows, 1),
            run,
            run,
            next,
            .is_advisory = rules_excuse(&rules, (const char *)sqlite3_column_text(rows, 0))};
        rules_free(&rules);
    }
}

static failing_list load(database *store, const history *past, bool are_fixed) {
    failing_list list = {0};
    for (size_t at = past->run_count; at-- > 0;) {
        const stored_run *next = next_run(past, &past->runs[at]);
        if ((next != NULL) == are_fixed) {
            add_failures_of(store, &past->runs[at], next, &list);
        }
    }
    for (size_t i = 0; i < list.count; i++) {
        trace_back(store, past, &list.items[i]);
    }
    return list;
}

failing_list failing_load(database *store, const history *past) {
    return load(store, past, false);
}

failing_list failing_load_fixed(database *store, const history *past) {
    return load(store, past, true);
}

void failing_mark_reported(database *store, const failing_benchmark *benchmark) {
    DATABASE_RUN(store, "UPDATE failures SET reported = 1 WHERE run_id = ? AND name = ?", "is",
                 benchmark->last->id, benchmark->name);
}

void failing_free(failing_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].message);
    }
    free(list->items);
}
