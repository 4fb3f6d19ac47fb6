#include "history/project_suite.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/words.h"

#include <string.h>

typedef struct project_identity {
    char *path;
    char *inner_path;           /* from the top of its checkout */
    char *root_commit, *remote; /* either may be NULL */
} project_identity;

/* A URL may hold a token, so only its last two parts are kept. */
static char *remote_of(const repository *within) {
    char *url = repository_remote(within);
    const char *start = url ? url + strlen(url) : NULL;
    for (int parts = 0; start && start > url && parts < 2; start -= parts < 2) {
        parts += strchr("/:@", start[-1]) != NULL;
    }
    char *name =
        start
            ? heap_format("%.*s", (int)(strlen(start) - (ends_with(start, ".git") ? 4 : 0)), start)
            : NULL;
    free(url);
    return name;
}

static project_identity identify(const project *plan) {
    const repository *within = &plan->repo;
    const char *name = path_name(plan->file);
    project_identity own = {path_from(plan->folder, name),
                            heap_format("%s%s", within->top ? within->prefix : "", name)};
    if (within->top && !within->is_shallow) {
        own.root_commit = git_answer(
            within->top, GIT_WORDS("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"));
    }
    own.remote = within->top ? remote_of(within) : NULL;
    return own;
}

/* A shallow clone of a project that has no remote itself is known only by its keys. */
static char *find_known(database *store, const project_identity *own, const char *keys) {
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT suite, path, path = ?1 OR root_commit = ?3 OR remote = ?4"
        " OR (?3 IS NULL AND ?4 NOT NULL AND remote IS NULL AND keys = ?5) AS is_same FROM projects"
        " WHERE path = ?1 OR (inner_path = ?2 AND (root_commit = ?3 OR coalesce(remote = ?4, 1)))"
        " ORDER BY path = ?1 DESC, is_same IS 1 DESC",
        "sssss", own->path, own->inner_path, own->root_commit, own->remote, keys);
    char *suite = NULL;
    while (database_next(store, rows)) {
        /* One that is gone from its place, and that nothing tells from this one, has moved here. */
        if (!suite &&
            (sqlite3_column_int(rows, 2) || !is_file((const char *)sqlite3_column_text(rows, 1)))) {
            suite = column_copy(rows, 0);
        }
    }
    return suite;
}

/* Version 2 of the history had one suite for all projects. What only this one has keys for is its
 * own. */
static void adopt_series(database *store, const char *suite, const char *keys) {
    DATABASE_RUN(
        store,
        "UPDATE series SET suite = ?1 WHERE suite = '" PROJECT_FILE_NAME
        "' AND substr(name, 1, instr(name || '/', '/') - 1) IN"
        " (SELECT value FROM json_each(?2) EXCEPT SELECT value FROM projects, json_each(keys))",
        "ss", suite, keys);
    DATABASE_RUN(store,
                 "UPDATE runs SET suite = ?1 WHERE id IN (SELECT run_id FROM results JOIN series "
                 "ON series.id = series_id WHERE suite = ?1)",
                 "s", suite);
}

static char *name_new(database *store, const project *plan, const project_identity *own,
                      const char *keys) {
    if (DATABASE_RUN(store, "SELECT count(*) FROM projects", "") == 0) {
        return heap_copy(PROJECT_FILE_NAME);
    }
    char *suite = heap_format(PROJECT_FILE_NAME " in %s", path_name(plan->folder));
    if (DATABASE_RUN(store, "SELECT count(*) FROM projects WHERE suite = ?", "s", suite) > 0) {
        free(suite);
        suite = heap_format(PROJECT_FILE_NAME " in %s", own->path);
    }
    adopt_series(store, suite, keys);
    return suite;
}

char *project_suite(database *store, const project *plan) {
    project_identity own = identify(plan);
    string_list names = project_keys(plan, ROLE_ANY);
    json_t *array = json_strings(&names);
    char *keys = heap_checked(json_dumps(array, JSON_COMPACT));
    char *suite = find_known(store, &own, keys);
    suite = suite ? suite : name_new(store, plan, &own, keys);
    DATABASE_RUN(store, "INSERT OR REPLACE INTO projects VALUES (?, ?, ?, ?, ?, ?)", "ssssss",
                 suite, own.path, own.inner_path, own.root_commit, own.remote, keys);
    char *strings[] = {keys, own.path, own.inner_path, own.root_commit, own.remote};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        free(strings[i]);
    }
    json_decref(array);
    string_list_free(&names);
    return suite;
}
