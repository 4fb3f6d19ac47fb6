/* Something whose benchmarks can be built: as its working tree stands, or at any of its commits. It
 * is a project with a file, or a spar program that CMake built. */
#pragma once

#include "project/clone_cache.h"
#include "project/cmake_program.h"
#include "project/git.h"
#include "project/project.h"

/* Start from {0}, and free it whatever the outcome of opening it. */
typedef struct codebase {
    project present; /* the working tree; each of its kernel entries is also a suite */
    cmake_program program;
    repository repo; /* {0} until codebase_open_git */
    char *out;       /* the --out folder, as an absolute path */
} codebase;

/* It takes over the project. */
void codebase_of_project(codebase *opened, project *loaded, const char *out);

/* A spar program as it is, without sources. Its one suite has no name. */
void codebase_of_executable(codebase *opened, const char *executable, const char *out);

/* The running program, with its sources. */
bool codebase_of_self(codebase *opened, const char *out, failure *error);

bool codebase_open_git(codebase *opened, failure *error);
void codebase_free(codebase *opened);

/* Deadlines are on clock_seconds. A build that fails is STATUS_USAGE, and its output is shown. */
bool codebase_build(const codebase *base, double deadline, failure *error);

/* A commit, built. Start from {0}, and free it whatever the outcome. */
typedef struct revision {
    project plan;
    clone_slot slot;
} revision;

/* One that does not build is STATUS_USAGE, and the message names the log. */
bool revision_build(revision *built, const codebase *base, const char *commit, double deadline,
                    failure *error);
void revision_free(revision *built);
