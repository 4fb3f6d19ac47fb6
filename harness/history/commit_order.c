#include "history/commit_order.h"

#include "build/git.h"

#include <string.h>

#define SAME_SUITE "(machine_id, suite) = (SELECT machine_id, suite FROM runs WHERE id = ?1)"

typedef struct checkout_facts {
    repository repo;
    char *head;
    bool is_on_branch;
} checkout_facts;

static bool resolve_commit(database *store, const checkout_facts *here, const json_t *run) {
    const char *commit = member_or_empty(run, "commit_id");
    char *hash =
        strstr(commit, "..") ? NULL : repository_resolve(&here->repo, commit, &(failure){0});
    char *depth =
        hash ? git_answer(here->repo.top, GIT_WORDS("rev-list", "--count", hash, "--")) : NULL;
    bool is_known = depth != NULL;
    DATABASE_RUN(store, "UPDATE runs SET commit_hash = ?, commit_depth = ? WHERE id = ?", "sii",
                 is_known ? hash : "", (int64_t)(depth ? strtoll(depth, NULL, 10) : 0),
                 (int64_t)member_count(run, "id"));
    free(depth);
    free(hash);
    return is_known;
}

/* The position of the first run whose commit descends from this one; or 0. A commit that a squash
 * or a reset has dropped descends from nothing. */
static int64_t first_descendant(database *store, const checkout_facts *here, int64_t run,
                                const char *hash) {
    string_list later = {0};
    git_lines(here->repo.top,
              GIT_WORDS("rev-list", "--ancestry-path", "--branches", "--remotes", "--tags", "HEAD",
                        "--not", hash, "--"),
              &later, &(failure){0});
    json_t *hashes = json_strings(&later);
    char *list = heap_checked(json_dumps(hashes, JSON_COMPACT));
    int64_t position = DATABASE_RUN(store,
                                    "SELECT min(position) FROM runs WHERE " SAME_SUITE
                                    " AND commit_hash IN (SELECT value FROM json_each(?2))",
                                    "is", run, list);
    free(list);
    json_decref(hashes);
    string_list_free(&later);
    return position;
}

/* Where git knows no order, the dates decide. */
static int64_t first_unrelated_later(database *store, const checkout_facts *here, int64_t run,
                                     const char *hash) {
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT position, commit_hash, date > (SELECT date FROM runs WHERE id = ?1)"
        " FROM runs WHERE position NOT NULL AND " SAME_SUITE " ORDER BY position DESC",
        "i", run);
    int64_t position = 0;
    while (database_next(store, rows) && sqlite3_column_int(rows, 2) &&
           sqlite3_column_text(rows, 1) &&
           !repository_is_ancestor(&here->repo, (const char *)sqlite3_column_text(rows, 1), hash)) {
        position = sqlite3_column_int64(rows, 0);
    }
    sqlite3_reset(rows);
    return position;
}

/* A position of 0 is the end. */
static void insert_at(database *store, int64_t id, int64_t position) {
    if (position == 0) {
        position =
            1 + DATABASE_RUN(store, "SELECT max(position) FROM runs WHERE " SAME_SUITE, "i", id);
    }
    DATABASE_RUN(store,
                 "UPDATE runs SET position = position + 1 WHERE position >= ?2 AND " SAME_SUITE,
                 "ii", id, position);
    DATABASE_RUN(store, "UPDATE runs SET position = ? WHERE id = ?", "ii", position, id);
}

static void place(database *store, const checkout_facts *here, const json_t *run, bool is_new) {
    int64_t id = (int64_t)member_count(run, "id");
    const char *hash = member_or_empty(run, "commit_hash");
    bool is_head = is_new && here->head && strcmp(hash, here->head) == 0;
    bool is_present = is_head && (here->is_on_branch || member_count(run, "is_dirty"));
    int64_t position = is_present ? 0 : first_descendant(store, here, id, hash);
    if (position == 0 && !is_head) {
        position = first_unrelated_later(store, here, id, hash);
    }
    insert_at(store, id, position);
}

/* A night is of the branch as it then stood, so nights go by date even where a commit's depth fell.
 */
void place_between(database *store, int64_t run, int64_t earlier, int64_t later) {
    insert_at(store, run,
              DATABASE_RUN(
                  store,
                  "SELECT min(runs.position) FROM runs JOIN runs AS own USING (machine_id, suite)"
                  " WHERE own.id = ?1 AND runs.position > coalesce("
                  "  (SELECT position FROM runs WHERE id = ?2 AND " SAME_SUITE "), 0)"
                  " AND (runs.id = ?3 OR iif(runs.source = 'nightly' AND own.source = 'nightly',"
                  "  runs.date > own.date,"
                  "  (runs.commit_depth, runs.date) > (own.commit_depth, own.date)))",
                  "iii", run, earlier, later));
}

/* The run itself comes first. The limit holds one import to a few seconds of git. */
static bool resolve_commits(database *store, const checkout_facts *here, int64_t run) {
    json_t *runs = database_json(
        store, database_query(store,
                              "SELECT id, commit_id FROM runs WHERE commit_hash IS NULL AND "
                              "commit_depth IS NOT 0 AND commit_id NOT NULL AND " SAME_SUITE
                              " ORDER BY id = ?1 DESC, date DESC LIMIT 200",
                              "i", run));
    const json_t *own = json_array_get(runs, 0);
    bool is_known = (int64_t)member_count(own, "id") == run && resolve_commit(store, here, own);
    for (size_t i = 1; is_known && i < json_array_size(runs); i++) {
        resolve_commit(store, here, json_array_get(runs, i));
    }
    if (!is_known) { /* this may be the wrong checkout, and the right one is still to be asked */
        DATABASE_RUN(store, "UPDATE runs SET commit_hash = NULL, commit_depth = NULL WHERE id = ?",
                     "i", run);
    }
    json_decref(runs);
    return is_known;
}

static void place_all(database *store, const checkout_facts *here, int64_t run) {
    json_t *runs = database_json(
        store, database_query(store,
                              "SELECT id, commit_hash, is_dirty FROM runs WHERE position IS NULL "
                              "AND commit_hash != '' AND " SAME_SUITE " ORDER BY id = ?1, date",
                              "i", run));
    for (size_t i = 0; i < json_array_size(runs); i++) {
        place(store, here, json_array_get(runs, i), i + 1 == json_array_size(runs));
    }
    json_decref(runs);
}

/* A shallow clone knows only some of the commits. */
bool record_position(database *store, int64_t run, const char *folder) {
    checkout_facts here = {0};
    bool is_known =
        DATABASE_RUN(store, "SELECT commit_id NOT NULL FROM runs WHERE id = ?", "i", run) &&
        repository_open(&here.repo, folder ? folder : ".", &(failure){0}) &&
        !here.repo.is_shallow && resolve_commits(store, &here, run);
    if (is_known) {
        here.head = repository_resolve(&here.repo, "HEAD", &(failure){0});
        here.is_on_branch = git_run(here.repo.top, GIT_WORDS("symbolic-ref", "--quiet", "HEAD"),
                                    NULL, &(failure){0});
        place_all(store, &here, run);
    }
    free(here.head);
    repository_free(&here.repo);
    return is_known;
}
