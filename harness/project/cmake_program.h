/* The running program as a project without a file. If CMake built it, its build folder says where
 * the sources are and how they were configured, which is all that it takes to build another
 * revision alike. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* Start from {0}. The commands are for a shell, in `sources`. */
typedef struct cmake_program {
    char *sources;
    char *rebuild;       /* brings the running program's own file up to date */
    char *build_anew;    /* in a fresh checkout... */
    char *path_in_clone; /* ...where it makes this */
} cmake_program;

bool cmake_program_find(cmake_program *found, const char *executable, failure *error);
void cmake_program_free(cmake_program *found);
