#include "history/confirmations.h"

#include "base/heap.h"

#include <math.h>

static json_t *column_object(sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? json_loads(text, 0, NULL) : NULL;
}

static confirmation read_confirmation(sqlite3_stmt *row) {
    return (confirmation){.series = sqlite3_column_int64(row, 0),
                          .after_run = sqlite3_column_int64(row, 1),
                          .run = sqlite3_column_int64(row, 2),
                          .good_commit = column_copy(row, 3),
                          .change = {sqlite3_column_double(row, 4), sqlite3_column_double(row, 5),
                                     fmax(1, sqlite3_column_double(row, 6))},
                          .is_step = sqlite3_column_int(row, 7) != 0,
                          .anchor = column_copy(row, 8),
                          .offset = sqlite3_column_double(row, 9),
                          .search_good = column_copy(row, 10),
                          .search_bad = column_copy(row, 11),
                          .cause = column_object(row, 12)};
}

confirmation_list confirmations_load(database *store) {
    confirmation_list list = {0};
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT series_id, after_run, run_id, good_commit, change, variance, freedom, is_step,"
        " anchor, anchor_offset, search_good, search_bad, cause FROM checks ORDER BY series_id, "
        "run_id",
        "");
    while (database_next(store, rows)) {
        list.items = heap_grow(list.items, list.count, sizeof *list.items);
        list.items[list.count++] = read_confirmation(rows);
    }
    return list;
}

/* How many confirmations belong to series before this one. */
static size_t count_before(const confirmation_list *all, int64_t series) {
    size_t low = 0;
    for (size_t high = all->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all->items[middle].series < series) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

confirmation_list confirmations_of(const confirmation_list *all, int64_t series) {
    size_t first = count_before(all, series);
    size_t count = count_before(all, series + 1) - first;
    return (confirmation_list){count ? &all->items[first] : NULL, count};
}

static char *copy_if_any(const char *text) {
    return text ? heap_copy(text) : NULL;
}

static void confirmation_free(confirmation *made) {
    free(made->good_commit);
    free(made->anchor);
    free(made->search_good);
    free(made->search_bad);
    json_decref(made->cause);
}

confirmation *confirmations_find(const confirmation_list *list, int64_t series, int64_t run) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].series == series && list->items[i].run == run) {
            return &list->items[i];
        }
    }
    return NULL;
}

void confirmations_add(confirmation_list *list, const confirmation *original) {
    confirmation copy = *original;
    copy.good_commit = copy_if_any(original->good_commit);
    copy.anchor = copy_if_any(original->anchor);
    copy.search_good = copy_if_any(original->search_good);
    copy.search_bad = copy_if_any(original->search_bad);
    json_incref(copy.cause);
    confirmation *place = confirmations_find(list, copy.series, copy.run);
    if (place) {
        confirmation_free(place);
    } else {
        list->items = heap_grow(list->items, list->count, sizeof *list->items);
        place = &list->items[list->count++];
    }
    *place = copy;
}

void confirmations_store(database *store, const confirmation_list *list, int64_t new_run) {
    for (size_t i = 0; i < list->count; i++) {
        const confirmation *each = &list->items[i];
        char *cause = each->cause ? heap_checked(json_dumps(each->cause, JSON_COMPACT)) : NULL;
        DATABASE_RUN(store,
                     "INSERT OR REPLACE INTO checks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     "iiisfffisfsss", each->series, each->run ? each->run : new_run,
                     each->after_run, each->good_commit, each->change.value, each->change.variance,
                     each->change.freedom, (int64_t)each->is_step, each->anchor, each->offset,
                     each->search_good, each->search_bad, cause);
        free(cause);
    }
}

void confirmations_free(confirmation_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        confirmation_free(&list->items[i]);
    }
    free(list->items);
    *list = (confirmation_list){0};
}
