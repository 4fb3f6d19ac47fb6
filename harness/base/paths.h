/* Paths that start from a folder other than the current one. The caller frees each string. */
#pragma once

#include "base/heap.h"

char *path_from(const char *folder, const char *path);
char *path_from_here(const char *path);
bool path_exists(const char *folder, const char *path);

/* Whether the path is the folder, or lies below it. Both are taken as they are written. */
bool path_is_under(const char *path, const char *folder);

/* Sorted, and without hidden ones; none if the folder cannot be read. */
string_list names_in_folder(const char *folder);

/* Adds the paths that match a shell's wildcard pattern and are not in the list yet. They start from
 * `folder`, as the pattern does. False if nothing matches. */
bool paths_expand(const char *folder, const char *pattern, string_list *paths);

/* "there is no 'src/mian.c'; did you mean 'src/main.c'?" */
char *describe_missing_path(const char *folder, const char *path);

/* How a process in `folder` names what is `path` from here. The caller frees it. */
char *path_for(const char *folder, const char *path);
