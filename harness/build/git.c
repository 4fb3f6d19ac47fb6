#include "build/git.h"

#include "base/interrupt.h"
#include "base/words.h"
#include "process/locate.h"
#include "process/process.h"

#include <stdio.h>
#include <string.h>

#define GIT_SECONDS 1800.0 /* enough to check out a very large tree, or to fetch a submodule */

static bool check_installed(failure *error) {
    return has_program("git") ||
           FAIL(error, STATUS_ENVIRONMENT, "git is not installed; on Debian, install git");
}

static bool explain_failure(const char *const *words, const char *said, failure *error) {
    while (strcmp(*words, "-c") == 0) {
        words += 2;
    }
    char *line = telling_line(said);
    failure_set(error, STATUS_ENVIRONMENT, "git %s failed: %s", *words,
                line + (starts_with(line, "fatal: ") ? strlen("fatal: ") : 0));
    free(line);
    return false;
}

/* Without --no-optional-locks, even `git status` rewrites the index. */
bool git_run(const char *folder, const char *const *words, spar_text *output, failure *error) {
    static const char *const start[] = {"git", "--no-optional-locks", "-c",
                                        "core.hooksPath=/dev/null"};
    string_list argv = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++) {
        string_list_add(&argv, start[i]);
    }
    for (size_t i = 0; words[i]; i++) {
        string_list_add(&argv, words[i]);
    }
    spar_text errors = {0};
    process_spec spec = {argv.items, (char *[]){"GIT_TERMINAL_PROMPT=0", "LANGUAGE=en", NULL},
                         folder,     output,
                         &errors,    .drops_output = !output};
    int code = 0;
    bool ok = check_installed(error) && process_run(&spec, GIT_SECONDS, &code, error) &&
              (code == 0 || explain_failure(words, text_string(&errors), error));
    text_free(&errors);
    string_list_free(&argv);
    return ok;
}

bool git_lines(const char *folder, const char *const *words, string_list *lines, failure *error) {
    spar_text output = {0};
    bool ok = git_run(folder, words, &output, error);
    split_into_lines(ok ? text_string(&output) : "", lines);
    text_free(&output);
    return ok;
}

bool git_paths(const char *folder, const char *const *words, string_list *paths, failure *error) {
    spar_text output = {0};
    bool ok = git_run(folder, words, &output, error);
    split_on_nul(&output, paths);
    text_free(&output);
    return ok;
}

char *git_answer(const char *folder, const char *const *words) {
    string_list lines = {0};
    bool ok = git_lines(folder, words, &lines, &(failure){0});
    char *answer = ok ? heap_copy(lines.count ? lines.items[0] : "") : NULL;
    string_list_free(&lines);
    return answer;
}

/* A hook runs with these set. They would point git, and a build that runs git, from a clone back at
 * the user's own repository. */
static void forget_hook_variables(void) {
    static const char *const names[] = {"GIT_DIR",        "GIT_WORK_TREE",        "GIT_INDEX_FILE",
                                        "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        unsetenv(names[i]);
    }
}

bool repository_open(repository *opened, const char *folder, failure *error) {
    enum {
        TOP,
        STORE,
        SHALLOW,
        PREFIX,
        ANSWERS
    };
    forget_hook_variables();
    string_list lines = {0};
    failure cause = {0};
    bool ok = git_lines(folder,
                        GIT_WORDS("rev-parse", "--path-format=absolute", "--show-toplevel",
                                  "--git-common-dir", "--is-shallow-repository", "--show-prefix"),
                        &lines, &cause) &&
              lines.count == ANSWERS;
    if (ok) {
        *opened =
            (repository){heap_copy(lines.items[TOP]), heap_copy(lines.items[STORE]),
                         heap_copy(lines.items[PREFIX]), strcmp(lines.items[SHALLOW], "true") == 0};
    } else if (check_installed(error)) {
        bool is_refused = cause.message[0] && !strstr(cause.message, "not a git repository");
        failure_set(error, is_refused ? cause.status : STATUS_USAGE, "%s %s: %s", folder,
                    is_refused ? "cannot be read as a git checkout" : "is not in a git checkout",
                    cause.message);
    }
    string_list_free(&lines);
    return ok;
}

void repository_free(repository *opened) {
    free(opened->top);
    free(opened->store);
    free(opened->prefix);
    *opened = (repository){0};
}

const char *repository_depth_hint(const repository *within) {
    return within->is_shallow ? "; the clone is shallow, so try `git fetch --unshallow`" : "";
}

static char *commit_named(const repository *within, const char *start, const char *revision) {
    char *peeled = heap_format("%s%s^{commit}", start, revision);
    char *commit = git_answer(
        within->top, GIT_WORDS("rev-parse", "--quiet", "--verify", "--end-of-options", peeled));
    free(peeled);
    if (commit && commit[0] == '^') {
        heap_replace(&commit, NULL);
    }
    return commit;
}

/* A checkout in CI has only the remote's branches. */
char *repository_resolve(const repository *within, const char *revision, failure *error) {
    char *commit = commit_named(within, "", revision);
    if (!commit && !starts_with(revision, "HEAD") && revision[0] != '@') {
        commit = commit_named(within, "refs/remotes/origin/", revision);
    }
    if (!commit && interrupted()) {
        failure_set(error, STATUS_INTERRUPTED, "interrupted");
    } else if (!commit) {
        failure_set(error, STATUS_USAGE, "git knows no revision '%s' in %s%s", revision,
                    within->top, repository_depth_hint(within));
    }
    return commit;
}

char *repository_resolve_base(const repository *within, const char *revision, failure *error) {
    const char *dots = strstr(revision, "...");
    if (!dots) {
        return repository_resolve(within, revision, error);
    }
    char *start = heap_format("%.*s", (int)(dots - revision), revision);
    char *first = repository_resolve(within, start[0] ? start : "HEAD", error);
    char *second = first ? repository_resolve(within, dots[3] ? dots + 3 : "HEAD", error) : NULL;
    char *base = second ? git_answer(within->top, GIT_WORDS("merge-base", first, second)) : NULL;
    if (second && !base) {
        failure_set(error, STATUS_USAGE, "git finds no commit that both sides of '%s' have%s",
                    revision, repository_depth_hint(within));
    }
    free(second);
    free(first);
    free(start);
    return base;
}

bool repository_is_ancestor(const repository *within, const char *older, const char *newer) {
    return git_run(within->top,
                   GIT_WORDS("merge-base", "--is-ancestor", "--end-of-options", older, newer), NULL,
                   &(failure){0});
}

char *repository_subject(const repository *within, const char *commit) {
    char *subject = git_answer(
        within->top, GIT_WORDS("log", "-1", "--no-show-signature", "--format=%s", commit, "--"));
    return subject ? subject : heap_copy("");
}

char *repository_remote(const repository *within) {
    return git_answer(within->top, GIT_WORDS("remote", "get-url", "origin"));
}

label short_commit(const char *commit) {
    label brief;
    snprintf(brief.text, sizeof brief.text, "%.7s", commit);
    return brief;
}
