#include "bench/suites/commit_path.h"

#include "base/json/json.h"
#include "base/words.h"

#include <string.h>

/* From each descendant of `good` that leads to `bad`, to its parents as one string. */
static json_t *descendants(const repository *within, const char *good, const char *bad,
                           failure *error) {
    char *range = heap_format("%s..%s", good, bad);
    string_list lines = {0};
    bool ok =
        git_lines(within->top, GIT_WORDS("rev-list", "--ancestry-path", "--parents", range, "--"),
                  &lines, error);
    json_t *parents = ok ? json_object() : NULL;
    for (size_t i = 0; ok && i < lines.count; i++) {
        char *space = strchr(lines.items[i], ' ');
        if (space) {
            *space = '\0';
            json_object_set_new(parents, lines.items[i], json_text(space + 1));
        }
    }
    string_list_free(&lines);
    free(range);
    return parents;
}

/* Adds the first parent of the path's last commit that is `good` or descends from it. */
static bool step_back(string_list *path, const json_t *graph, const char *good) {
    const char *listed = json_string_value(json_object_get(graph, path->items[path->count - 1]));
    string_list parents = {0};
    split_on_space(listed ? listed : "", &parents);
    size_t before = path->count;
    for (size_t i = 0; i < parents.count && path->count == before; i++) {
        if (strcmp(parents.items[i], good) == 0 || json_object_get(graph, parents.items[i])) {
            string_list_add(path, parents.items[i]);
        }
    }
    string_list_free(&parents);
    return path->count > before;
}

bool commit_path(const repository *within, const char *good, const char *bad, string_list *path,
                 failure *error) {
    json_t *graph = descendants(within, good, bad, error);
    if (!graph) {
        return false;
    }
    string_list backwards = {0};
    string_list_add(&backwards, bad);
    for (bool goes_on = true; goes_on;) {
        goes_on = step_back(&backwards, graph, good);
    }
    for (size_t i = backwards.count; i-- > 0;) {
        string_list_add(path, backwards.items[i]);
    }
    string_list_free(&backwards);
    json_decref(graph);
    return path->count > 1 ||
           FAIL(error, STATUS_USAGE, "the good commit %s is not an ancestor of the bad one, %s%s",
                short_commit(good).text, short_commit(bad).text, repository_depth_hint(within));
}

string_list commit_parents(const repository *within, const char *commit) {
    char *all = heap_format("%s^@", commit);
    string_list parents = {0};
    git_lines(within->top, GIT_WORDS("rev-parse", all), &parents, &(failure){0});
    free(all);
    return parents;
}
