/* What a clean copy of a folder holds. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* Adds the files, links and folders below it, sorted, except for .git, what git ignores, and the
 * folders `left_out`, a list ended by NULL. A .gitignore counts even outside a repository. If
 * `left_out` is itself NULL, what git ignores is added too. */
bool tree_files(const char *folder, const char *const *left_out, string_list *paths,
                failure *error);
