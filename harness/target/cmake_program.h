/* The running program as a project without a file. If CMake built it, its build folder says where
 * the sources are and how they were configured, which is all that it takes to build another
 * revision alike. */
#pragma once

#include "target/project.h"

/* The project is for building revisions of, and not for building in place. */
bool project_of_cmake_program(project *made, const char *executable, failure *error);

/* The same for the checkout in this folder, whose results were imported. SPAR_BUILD_COMMAND builds
 * it, or else CMake. `program` is the name of an executable that this makes, or "hyperfine", whose
 * `benchmark` is a command, or a label for the one in SPAR_COMMAND. */
bool project_of_imported(project *made, const char *program, const char *benchmark, failure *error);
