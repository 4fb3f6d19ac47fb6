#include "history/failing.h"

#include "base/heap.h"
#include "history/stored_rules.h"

#include <string.h>

/* Whether they are different shards of one way to split a night, and so say nothing of each other.
 */
static bool are_apart(const stored_run *a, const stored_run *b) {
    return a->shard && b->shard && strcmp(a->shard, b->shard) != 0 &&
           strcmp(strchr(a->shard, '/'), strchr(b->shard, '/')) == 0;
}

/* Whether `later` takes the place of `run`, as far as their failures go. */
static bool follows(const stored_run *later, const stored_run *run) {
    return later->machine == run->machine && strcmp(later->suite, run->suite) == 0 &&
           !are_apart(later, run);
}

static bool is_last(const history *past, const stored_run *run) {
    const stored_run *later = run + 1;
    while (later < past->runs + past->run_count && !follows(later, run)) {
        later++;
    }
    return later == past->runs + past->run_count;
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

static void add_failures_of(database *store, const stored_run *run, failing_list *list) {
    rule_list rules = rules_load(store, run->suite);
    sqlite3_stmt *rows =
        database_query(store, "SELECT name, message FROM failures WHERE run_id = ?", "i", run->id);
    while (database_next(store, rows)) {
        list->items = heap_grow(list->items, list->count, sizeof *list->items);
        list->items[list->count++] = (failing_benchmark){
            column_copy(rows, 0), column_copy(rows, 1), run, run,
            .is_advisory = rules_excuse(&rules, (const char *)sqlite3_column_text(rows, 0))};
    }
    rules_free(&rules);
}

failing_list failing_load(database *store, const history *past) {
    failing_list list = {0};
    for (size_t at = past->run_count; at-- > 0;) {
        if (is_last(past, &past->runs[at])) {
            add_failures_of(store, &past->runs[at], &list);
        }
    }
    for (size_t i = 0; i < list.count; i++) {
        trace_back(store, past, &list.items[i]);
    }
    return list;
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
