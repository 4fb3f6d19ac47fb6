#include "history/commit_order.h"

#include "base/heap.h"
#include "base/process.h"
#include "json/lenient_json.h"

#include <string.h>

#define GIT_SECONDS 60.0 /* counting a million commits takes about a sixth of this */

/* What git printed, for the caller to free; empty if it failed or is not installed. */
static char *ask_git(char *const *argv) {
    spar_text output = {0};
    spar_text errors = {0};
    failure ignored;
    int status = 0;
    process_spec spec = {.argv = argv, .output = &output, .errors = &errors};
    if (!process_run(&spec, GIT_SECONDS, &status, &ignored) || status != 0) {
        text_free(&output);
    }
    text_free(&errors);
    return text_release(&output);
}

/* A shallow clone counts only the commits that it happens to have. */
static bool is_whole_checkout(void) {
    char *answer = ask_git((char *[]){"git", "rev-parse", "--is-shallow-repository", NULL});
    bool is_whole = starts_with(answer, "false");
    free(answer);
    return is_whole;
}

/* 0 if git does not know the commit. */
static int64_t depth_of(const char *commit) {
    char *revision = heap_format("%s^{commit}", commit);
    char *answer =
        ask_git((char *[]){"git", "rev-list", "--count", "--end-of-options", revision, "--", NULL});
    int64_t depth = strstr(commit, "..") ? 0 : strtoll(answer, NULL, 10);
    free(answer);
    free(revision);
    return depth;
}

bool record_commit_depth(database *store, int64_t run) {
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
        member_number(json_array_get(runs, 0), "id") == (double)run && is_whole_checkout();
    for (size_t i = 0; is_known && i < json_array_size(runs); i++) {
        const json_t *each = json_array_get(runs, i);
        int64_t depth = depth_of(member_or_empty(each, "commit_id"));
        is_known = i > 0 || depth > 0;
        if (is_known) {
            DATABASE_RUN(store, "UPDATE runs SET commit_depth = ? WHERE id = ?", "ii", depth,
                         (int64_t)member_number(each, "id"));
        }
    }
    json_decref(runs);
    return is_known;
}
