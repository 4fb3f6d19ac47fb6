/* What a clean copy of the current folder holds. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* Adds the files, links and folders below it, sorted, except for .git, what git ignores, and the
 * folders `left_out`, a list ended by NULL. A .gitignore counts even outside a repository. */
bool tree_files(const char *const *left_out, string_list *paths, failure *error);
