/* Questions for the `git` program. Nothing here changes the user's tree, index, HEAD or branches.
 */
#pragma once

#include "base/failure.h"
#include "base/heap.h"
#include "base/text.h"
#include "base/units.h"

/* The arguments after "git". */
#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs git in `folder`, which is NULL for this one. `output` is optional. An exit status other than
 * 0 is a failure, with git's own words. */
bool git_run(const char *folder, const char *const *words, spar_text *output, failure *error);

/* The first line that git printed, for the caller to free; NULL if it failed or is not installed.
 */
char *git_answer(const char *folder, const char *const *words);

bool git_lines(const char *folder, const char *const *words, string_list *lines, failure *error);
/* The same for a command with -z. */
bool git_paths(const char *folder, const char *const *words, string_list *paths, failure *error);

/* Start from {0}. */
typedef struct repository {
    char *top;    /* of the working tree */
    char *store;  /* the .git folder that holds the objects */
    char *prefix; /* from `top` to the folder that it was opened from; empty, or ends in a slash */
    bool is_shallow;
} repository;

/* A folder that is in no checkout is STATUS_USAGE, and one that git refuses STATUS_ENVIRONMENT.
 * Free it whatever the outcome. */
bool repository_open(repository *opened, const char *folder, failure *error);
void repository_free(repository *opened);

/* The full hash of the commit that a revision names, for the caller to free; or NULL. */
char *repository_resolve(const repository *within, const char *revision, failure *error);

/* The same, where A...B is the merge base of the two, and either is HEAD if it is left out. */
char *repository_resolve_base(const repository *within, const char *revision, failure *error);

/* The first line of the commit's message, for the caller to free. */
char *repository_subject(const repository *within, const char *commit);

/* The URL of "origin", which may hold a token, for the caller to free; or NULL. */
char *repository_remote(const repository *within);

/* A commit counts as its own ancestor. */
bool repository_is_ancestor(const repository *within, const char *older, const char *newer);

/* What to add to a message about a commit that is missing; empty unless the clone is shallow. */
const char *repository_depth_hint(const repository *within);

/* Seven digits of a full hash. */
label short_commit(const char *commit);
