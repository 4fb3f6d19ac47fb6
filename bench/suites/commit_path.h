/* The commits to search between a good one and a bad one. */
#pragma once

#include "build/git.h"

/* One line of descent from `good` to `bad`, with both, oldest first. It follows first parents where
 * they descend from `good`, so that every commit on it has all that `good` has. */
bool commit_path(const repository *within, const char *good, const char *bad, string_list *path,
                 failure *error);

/* The commit's parents; none if git cannot tell. */
string_list commit_parents(const repository *within, const char *commit);
