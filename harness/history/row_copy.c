#include "history/row_copy.h"

#include <string.h>

void id_map_add(id_map *map, id_pair pair) {
    map->pairs = heap_grow(map->pairs, map->count, sizeof pair);
    map->pairs[map->count++] = pair;
}

static int by_their_id(const void *left, const void *right) {
    int64_t a = ((const id_pair *)left)->theirs;
    int64_t b = ((const id_pair *)right)->theirs;
    return (a > b) - (a < b);
}

id_pair id_map_find(const id_map *map, int64_t theirs) {
    const id_pair *found =
        map->count ? bsearch(&(id_pair){theirs}, map->pairs, map->count, sizeof *found, by_their_id)
                   : NULL;
    return found ? *found : (id_pair){0};
}

void row_source_free(row_source *source) {
    free(source->machines.pairs);
    free(source->runs.pairs);
    free(source->series.pairs);
    json_decref(source->suites);
}

const char *our_suite(const row_source *source, const char *suite) {
    const char *ours = member_text(source->suites, suite);
    return ours ? ours : suite;
}

static column_kind kind_of(const char *column) {
    return strcmp(column, "suite") == 0                                 ? COLUMN_SUITE
           : strcmp(column, "machine_id") == 0                          ? COLUMN_MACHINE
           : strcmp(column, "series_id") == 0                           ? COLUMN_SERIES
           : strcmp(column, "run_id") == 0 || ends_with(column, "_run") ? COLUMN_RUN
                                                                        : COLUMN_PLAIN;
}

/* The columns that both have: a user may have added some. Returns whether the id is among them. */
static bool find_columns(row_copy *copy, const char *table) {
    const row_source *source = copy->source;
    bool has_id = false;
    sqlite3_stmt *rows =
        database_query(source->ours, "SELECT name FROM pragma_table_info(?)", "s", table);
    while (database_next(source->ours, rows)) {
        const char *name = (const char *)sqlite3_column_text(rows, 0);
        has_id |= strcmp(name, "id") == 0;
        if (strcmp(name, "id") != 0 && !strchr(name, '"') &&
            DATABASE_RUN(source->theirs, "SELECT count(*) FROM pragma_table_info(?) WHERE name = ?",
                         "ss", table, name)) {
            string_list_add(&copy->columns, name);
        }
    }
    copy->kinds = heap_zeroed(copy->columns.count, sizeof *copy->kinds);
    for (size_t i = 0; i < copy->columns.count; i++) {
        copy->kinds[i] = kind_of(copy->columns.items[i]);
    }
    return has_id;
}

static char *column_list(const string_list *columns, const char *prefix) {
    spar_text list = {0};
    for (size_t i = 0; i < columns->count; i++) {
        spar_printf(&list, "%s%s\"%s\"", i ? ", " : "", prefix, columns->items[i]);
    }
    return text_release(&list);
}

static char *insertion(const row_copy *copy, const char *table, const char *conflict, bool has_id) {
    char *names = column_list(&copy->columns, "");
    spar_text sql = {0};
    spar_printf(&sql, "INSERT INTO %s (%s) VALUES (", table, names);
    for (size_t i = 0; i < copy->columns.count; i++) {
        text_add(&sql, i ? ", ?" : "?");
    }
    const char *star = strstr(conflict, "SET *");
    spar_printf(&sql, ") ON CONFLICT %.*s",
                (int)(star ? (size_t)(star - conflict) : strlen(conflict)), conflict);
    if (star) {
        char *theirs = column_list(&copy->columns, "excluded.");
        spar_printf(&sql, "SET (%s) = (%s)%s", names, theirs, star + strlen("SET *"));
        free(theirs);
    }
    text_add(&sql, has_id ? " RETURNING id" : "");
    free(names);
    return text_release(&sql);
}

row_copy row_copy_start(const row_source *source, const char *table, const char *conflict) {
    row_copy copy = {source};
    bool has_id = find_columns(&copy, table);
    char *names = column_list(&copy.columns, "");
    char *query = heap_format("SELECT %s, %s FROM %s%s", has_id ? "id" : "0",
                              names[0] ? names : "0", table, has_id ? " ORDER BY id" : "");
    copy.row = database_query(source->theirs, query, "");
    copy.insert = insertion(&copy, table, conflict, has_id);
    free(query);
    free(names);
    return copy;
}

bool row_copy_next(const row_copy *copy) {
    return database_next(copy->source->theirs, copy->row);
}

/* That of the id, if the table has no such column. */
static int place_of(const row_copy *copy, const char *column) {
    size_t place = copy->columns.count;
    while (place > 0 && strcmp(copy->columns.items[place - 1], column) != 0) {
        place--;
    }
    return (int)place;
}

int64_t row_integer(const row_copy *copy, const char *column) {
    return sqlite3_column_int64(copy->row, place_of(copy, column));
}

const char *row_text(const row_copy *copy, const char *column) {
    const char *text = (const char *)sqlite3_column_text(copy->row, place_of(copy, column));
    return text ? text : "";
}

/* False if the column names a row that they have deleted. */
static bool bind_column(const row_copy *copy, sqlite3_stmt *insert, int place) {
    const row_source *source = copy->source;
    column_kind kind = copy->kinds[place - 1];
    if (kind == COLUMN_PLAIN || sqlite3_column_type(copy->row, place) == SQLITE_NULL) {
        sqlite3_bind_value(insert, place, sqlite3_column_value(copy->row, place));
        return true;
    }
    if (kind == COLUMN_SUITE) {
        const char *suite = our_suite(source, (const char *)sqlite3_column_text(copy->row, place));
        sqlite3_bind_text(insert, place, suite, -1, SQLITE_STATIC);
        return true;
    }
    const id_map *map = kind == COLUMN_MACHINE ? &source->machines
                        : kind == COLUMN_RUN   ? &source->runs
                                               : &source->series;
    int64_t ours = id_map_find(map, sqlite3_column_int64(copy->row, place)).ours;
    sqlite3_bind_int64(insert, place, ours);
    return ours != 0 || ends_with(copy->columns.items[place - 1], "_run");
}

int64_t row_copy_insert(const row_copy *copy) {
    sqlite3_stmt *insert = database_query(copy->source->ours, copy->insert, "");
    bool is_whole = insert != NULL;
    for (int place = 1; is_whole && place <= (int)copy->columns.count; place++) {
        is_whole = bind_column(copy, insert, place);
    }
    return is_whole ? database_finish(copy->source->ours, insert) : 0;
}

void row_copy_end(row_copy *copy) {
    string_list_free(&copy->columns);
    free(copy->kinds);
    free(copy->insert);
}
