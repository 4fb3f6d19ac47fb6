/* Copying rows from one history into another, in which their ids and suites are different. */
#pragma once

#include "history/database.h"

typedef struct id_pair {
    int64_t theirs, ours;
    bool is_new; /* our history did not have it */
} id_pair;

/* In the order of their ids. */
typedef struct id_map {
    id_pair *pairs;
    size_t count;
} id_map;

void id_map_add(id_map *map, id_pair pair);

/* One whose ids are 0 if there is none. */
id_pair id_map_find(const id_map *map, int64_t theirs);

typedef struct row_source {
    database *ours, *theirs;
    id_map machines, runs, series;
    json_t *suites; /* from their name to ours, where those differ */
} row_source;

void row_source_free(row_source *source);

const char *our_suite(const row_source *source, const char *suite);

typedef enum column_kind {
    COLUMN_PLAIN,
    COLUMN_SUITE,
    COLUMN_MACHINE,
    COLUMN_RUN,
    COLUMN_SERIES,
} column_kind;

/* Steps through one of their tables. A column is known by its name, so a new one needs no code. */
typedef struct row_copy {
    const row_source *source;
    string_list columns; /* all but the id, which is the first of `row` */
    column_kind *kinds;
    sqlite3_stmt *row;
    char *insert;
} row_copy;

/* `conflict` follows ON CONFLICT, and "SET *" in it stands for setting every column to theirs. */
row_copy row_copy_start(const row_source *source, const char *table, const char *conflict);
bool row_copy_next(const row_copy *copy);

/* Of their row, as it is there. A text is never NULL. */
int64_t row_integer(const row_copy *copy, const char *column);
const char *row_text(const row_copy *copy, const char *column);

/* Returns the id of our row, if the table has ids and the row was added or updated. */
int64_t row_copy_insert(const row_copy *copy);

void row_copy_end(row_copy *copy);
