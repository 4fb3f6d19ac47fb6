#include "history/run_names.h"

#include "base/words.h"
#include "bench/stats/date.h"

#include <string.h>

enum {
    SHORTEST_HASH = 4, /* as in git */
    COMMITS_TRIED = 5,
    MOST_TAG_SEARCHES = 20, /* each runs git once */
    SECONDS_A_DAY = 24 * 60 * 60,
};

static bool is_known(const repository *checkout, const char *hash) {
    char *commit = checkout->top && hash ? repository_resolve(checkout, hash, &(failure){0}) : NULL;
    bool is_there = commit != NULL;
    free(commit);
    return is_there;
}

static bool knows_a_commit(const repository *checkout, const history *past) {
    bool knows_one = false;
    for (size_t at = past->run_count, tried = 0; at-- > 0 && !knows_one && tried < COMMITS_TRIED;) {
        knows_one = is_known(checkout, past->runs[at].hash);
        tried += past->runs[at].hash != NULL;
    }
    return knows_one;
}

repository history_checkout(database *store, const history *past) {
    json_t *projects = database_json(store, database_query(store, "SELECT path FROM projects", ""));
    const char *file = member_or_empty(json_array_get(projects, 0), "path");
    char *own = heap_format("%.*s.", (int)(path_name(file) - file), file);
    const char *folders[] = {own, file[0] ? "." : NULL, NULL};
    repository checkout = {0};
    for (size_t i = 0; folders[i] && !checkout.top && json_array_size(projects) < 2; i++) {
        if (!repository_open(&checkout, folders[i], &(failure){0}) ||
            !knows_a_commit(&checkout, past)) {
            repository_free(&checkout);
        }
    }
    free(own);
    json_decref(projects);
    return checkout;
}

/* Either may be cut short. */
static bool is_commit(const stored_run *run, const char *name) {
    if (!run->hash || strcmp(run->commit, name) == 0) {
        return run->hash != NULL;
    }
    size_t length = strnlen(name, strlen(run->hash));
    return length >= SHORTEST_HASH && strspn(name, "0123456789abcdef") == strlen(name) &&
           strncmp(run->hash, name, length) == 0;
}

/* A run with uncommitted changes stands for its commit only if no other does. Returns the number
 * of runs if there is none. */
static size_t run_of_commit(const history *past, const char *name, const stored_run *later) {
    size_t best = past->run_count;
    bool wants_first = later && is_commit(later, name);
    for (size_t at = 0; at < past->run_count; at++) {
        const stored_run *run = &past->runs[at];
        if (is_commit(run, name) &&
            (best == past->run_count || past->runs[best].is_dirty > run->is_dirty ||
             (past->runs[best].is_dirty == run->is_dirty && !wants_first))) {
            best = at;
        }
    }
    return best;
}

static bool is_ambiguous(const history *past, const char *name, const stored_run *found) {
    bool has_rival = false;
    for (const stored_run *run = past->runs; run < past->runs + past->run_count; run++) {
        has_rival |= is_commit(run, name) && !is_commit(run, found->hash);
    }
    return has_rival && strcmp(found->commit, name) != 0;
}

/* The branch's own commits go before those that were merged into it. */
static size_t run_of_ancestor(const history *past, const repository *checkout, const char *commit,
                              const stored_run *later) {
    const char *const ways[] = {"--first-parent", "--date-order"};
    size_t place = past->run_count;
    for (size_t way = 0; way < COUNT_OF(ways) && place == past->run_count; way++) {
        string_list ancestors = {0};
        git_lines(checkout->top, GIT_WORDS("rev-list", ways[way], "--max-count=5000", commit, "--"),
                  &ancestors, &(failure){0});
        for (size_t i = 0; i < ancestors.count && place == past->run_count; i++) {
            place = run_of_commit(past, ancestors.items[i], later);
        }
        string_list_free(&ancestors);
    }
    return place;
}

bool runs_have_diverged(const repository *checkout, const stored_run *earlier,
                        const stored_run *later) {
    return !checkout->is_shallow && is_known(checkout, earlier->hash) &&
           is_known(checkout, later->hash) &&
           !repository_is_ancestor(checkout, earlier->hash, later->hash);
}

/* A checkout that is merely behind the last run is on the same branch. */
named_run present_run(const history *past, const repository *checkout) {
    const stored_run *last = &past->runs[past->run_count - 1];
    const stored_run head = {.hash = "HEAD"};
    size_t own =
        runs_have_diverged(checkout, last, &head) && runs_have_diverged(checkout, &head, last)
            ? run_of_ancestor(past, checkout, "HEAD", NULL)
            : past->run_count;
    /* After a rebase or an amended commit, the last run is still the latest word on this branch. */
    bool is_own_branch =
        own == past->run_count || !runs_have_diverged(checkout, &past->runs[own], last);
    return is_own_branch ? (named_run){past->run_count - 1, true} : (named_run){own, false};
}

/* A day without a time lasts to its end. */
static bool find_by_date(const history *past, const char *name, int64_t moment, named_run *found,
                         failure *error) {
    label date = format_date(moment + (strchr(name, ':') ? 0 : SECONDS_A_DAY - 1));
    *found = (named_run){past->run_count, true};
    for (size_t at = 0; at < past->run_count; at++) {
        found->place = strcmp(past->runs[at].date, date.text) <= 0 ? at : found->place;
    }
    return found->place < past->run_count ||
           FAIL(error, STATUS_USAGE, "the history has no run as old as %s; its first is from %s",
                name, past->runs[0].date);
}

static bool find_by_git(const history *past, const char *name, const repository *checkout,
                        const char *commit, const stored_run *later, named_run *found,
                        failure *error) {
    *found = (named_run){run_of_commit(past, commit, later), true};
    if (found->place == past->run_count) {
        *found = (named_run){run_of_ancestor(past, checkout, commit, later), false};
    }
    return found->place < past->run_count ||
           FAIL(error, STATUS_USAGE,
                "the history has no run of %s or of a commit before it%s; its first is of %s, and "
                "backfill measures earlier ones",
                name, repository_depth_hint(checkout), run_name(past->runs));
}

static bool find_by_stored_commit(const history *past, const char *name, const repository *checkout,
                                  const stored_run *later, named_run *found, failure *error) {
    *found = (named_run){run_of_commit(past, name, later), true};
    if (found->place == past->run_count) {
        return FAIL(error, STATUS_USAGE,
                    "'%s' is no commit in the history, no date such as 2026-03-01, and %s%s", name,
                    checkout->top ? "no revision that git knows"
                                  : "no tag, since git here knows none of its commits",
                    repository_depth_hint(checkout));
    }
    return !is_ambiguous(past, name, &past->runs[found->place]) ||
           FAIL(error, STATUS_USAGE, "several commits in the history start with '%s'", name);
}

bool find_run(const history *past, const repository *checkout, const char *name,
              const stored_run *later, named_run *found, failure *error) {
    size_t stored = run_of_commit(past, name, later);
    bool is_stored = stored < past->run_count && strcmp(past->runs[stored].commit, name) == 0;
    char *commit =
        checkout->top && !is_stored ? repository_resolve(checkout, name, &(failure){0}) : NULL;
    int64_t moment = 0;
    bool is_found = false;
    if (commit) {
        is_found = find_by_git(past, name, checkout, commit, later, found, error);
    } else if (!is_stored && date_parse(name, strlen(name), &moment)) {
        is_found = find_by_date(past, name, moment, found, error);
    } else {
        is_found = find_by_stored_commit(past, name, checkout, later, found, error);
    }
    free(commit);
    return is_found;
}

json_t *tags_json(const history *past, const repository *checkout) {
    const char *format =
        "--format=%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end)"
        " %(refname:strip=2)";
    string_list lines = {0};
    if (checkout->top) {
        git_lines(
            checkout->top,
            GIT_WORDS("for-each-ref", "--sort=-creatordate", "--count=1000", format, "refs/tags"),
            &lines, &(failure){0});
    }
    json_t *tags = json_array();
    for (size_t i = 0; i < lines.count; i++) {
        char *name = lines.items[i];
        const char *commit = strsep(&name, " ");
        size_t place = run_of_commit(past, commit, NULL);
        bool is_exact = place < past->run_count;
        if (!is_exact && i < MOST_TAG_SEARCHES) {
            place = run_of_ancestor(past, checkout, commit, NULL);
        }
        if (place < past->run_count) {
            json_array_append_new(tags, json_pack("{so sI sb}", "name", json_text(name), "run",
                                                  (json_int_t)place + 1, "exact", is_exact));
        }
    }
    string_list_free(&lines);
    return tags;
}
