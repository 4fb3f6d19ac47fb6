/* What lies beside a build script. In OSS-Fuzz, the Dockerfile copies that into $SRC. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* Adds the files in `folder`, which is the script's, and all that is in those of its folders that
 * the script or a Dockerfile names. The paths start from there. The current folder is the project,
 * which is copied anyway, so it adds nothing. `left_out` is as for tree_files. */
bool script_neighbours(const char *script, const char *folder, const char *const *left_out,
                       string_list *paths, failure *error);
