/* The history's SQLite file.
 *
 * The first error sticks: every later call does nothing, and database_end reports it and rolls the
 * transaction back. So code that writes many rows checks once, and still cannot store half a run.
 */
#pragma once

#include "base/json/json.h"

#include <sqlite3.h>

typedef struct database database;

typedef enum database_access {
    DATABASE_READ,
    DATABASE_INSPECT, /* read it without even undoing what a killed run left, and check every page
                       */
    DATABASE_UPDATE,
    DATABASE_CREATE, /* add runs: checks every page first, and starts a history if there is none */
} database_access;

/* Opens the history and begins a transaction, waiting for other writers. NULL on failure; a file
 * that is no history, or a newer one, is not touched. An older one is upgraded, but for reading
 * only in memory. */
database *database_begin(const char *path, database_access access, failure *error);

/* Whether the file starts as a database of SQLite's does. */
bool is_database_file(const char *path);

/* Commits, if all went well, and closes. */
bool database_end(database *store, failure *error);

/* The same, but whatever was written is dropped. */
bool database_abandon(database *store, failure *error);

const char *database_path(const database *store);

/* `types` has a letter for each argument: `i` int64_t, `f` double (NAN is NULL), `s` a string or
 * NULL, `b` a spar_text pointer or NULL. Arguments must outlive the reading of the rows. */
sqlite3_stmt *database_query(database *store, const char *sql, const char *types, ...);
bool database_next(database *store, sqlite3_stmt *rows);

/* Steps through the statement, and returns the integer that its last row began with, or 0. */
int64_t database_finish(database *store, sqlite3_stmt *rows);
#define DATABASE_RUN(store, ...) database_finish(store, database_query(store, __VA_ARGS__))

/* An array with an object for each row, whose keys are the columns' names. */
json_t *database_json(database *store, sqlite3_stmt *rows);

/* For the caller to free; NULL for NULL. */
char *column_copy(sqlite3_stmt *row, int column);
