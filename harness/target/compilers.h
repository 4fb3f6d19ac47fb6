/* What a project is built with, as far as that can be told from outside its build. */
#pragma once

#include "target/project.h"

/* The versions of CC and CXX, and of the compilers that `build` names or whose marks are in the
 * suites' programs. The caller frees it. */
char *project_compilers(const project *plan);

/* The variables by which builds are usually steered, as "CFLAGS=-O2 LDFLAGS=-s". The caller frees
 * it. */
char *environment_flags(void);
