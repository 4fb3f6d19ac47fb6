#include "history/commit_order.h"

#include "base/heap.h"
#include "project/git.h"
#include "json/json.h"

#include <string.h>

/* A shallow clone counts only the commits that it happens to have. */
static bool is_whole_checkout(const char *folder) {
    char *answer = git_answer(folder, GIT_WORDS("rev-parse", "--is-shallow-repository"));
    bool is_whole = answer && strcmp(answer, "false") == 0;
    free(answer);
    return is_whole;
}

/* 0 if git does not know the commit. */
static int64_t depth_of(const char *folder, const char *commit) {
    char *revision = heap_format("%s^{commit}", commit);
    char *answer =
        git_answer(folder, GIT_WORDS("rev-list", "--count", "--end-of-options", revision, "--"));
    int64_t depth = !answer || strstr(commit, "..") ? 0 : strtoll(answer, NULL, 10);
    free(answer);
    free(revision);
    return depth;
}

bool record_commit_depth(database *store, int64_t run, const char *folder) {
    /* The run itself comes first. The limit holds one import to a few seconds of git. */
    json_t *runs = database_json(
        store,
        database_query(
            store,
            "SELECT id, commit_id FROM runs WHERE commit_depth IS NULL AND commit_id NOT NULL"
            " AND (machine_id, suite) = (SELECT machine_id, suite FROM runs WHERE id = ?1)"
            " ORDER BY id = ?1 DESC, date DESC LIMIT 200",
            "i", run));
    bool is_known =
        member_number(json_array_get(runs, 0), "id") == (double)run && is_whole_checkout(folder);
    for (size_t i = 0; is_known && i < json_array_size(runs); i++) {
        const json_t *each = json_array_get(runs, i);
        int64_t depth = depth_of(folder, member_or_empty(each, "commit_id"));
        is_known = i > 0 || depth > 0;
        if (is_known) {
            DATABASE_RUN(store, "UPDATE runs SET commit_depth = ? WHERE id = ?", "ii", depth,
                         (int64_t)member_number(each, "id"));
        }
    }
    json_decref(runs);
    return is_known;
}
