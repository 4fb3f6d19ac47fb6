/* Files of the user's working tree that are laid over a checkout: its changes since HEAD, or a
 * project's `overlay`. */
#pragma once

#include "build/git.h"

/* Start from {0}. Its paths start from the top of the working tree. */
typedef struct tree_patch {
    string_list replaced;  /* files and whole folders; one that the working tree lacks is removed */
    string_list untracked; /* the same for files that git knows nothing of */
    string_list files;     /* all that is copied, with what the folders hold */
} tree_patch;

/* All that makes the working tree differ from HEAD, less what git ignores and the folder `out`. */
bool patch_of_changes(tree_patch *patch, const repository *within, const char *out, failure *error);

/* Adds a file or a whole folder, whether git ignores it or not. */
bool patch_add(tree_patch *patch, const repository *within, const char *path, failure *error);

static inline bool patch_is_empty(const tree_patch *patch) {
    return patch->replaced.count + patch->untracked.count == 0;
}

/* An empty patch leaves the hash as it is. */
uint64_t patch_hash(const tree_patch *patch, const repository *within, uint64_t hash);

bool patch_apply(const tree_patch *patch, const repository *within, const char *checkout,
                 failure *error);

/* Makes programs, objects and libraries that are committed older than their sources, so that make
 * builds them again. */
bool age_committed_products(const char *checkout, failure *error);

void patch_free(tree_patch *patch);
