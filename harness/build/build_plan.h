/* The compiler's and the linker's steps for one set of sources. */
#pragma once

#include "build/build_step.h"
#include "build/source_set.h"
#include "build/toolchain.h"

typedef struct build_plan {
    const source_set *sources;
    program_kind kind;
    toolchain tools;
    const char *cache;
    build_step *steps; /* one for each file that is compiled */
    size_t count;
    bool has_cxx;
    bool has_harness; /* which the link must draw from an archive, if it lies in one */
} build_plan;

/* Finds the tools, and plans to compile the sources. Close the plan whatever the outcome. */
bool plan_open(build_plan *plan, const source_set *sources, program_kind kind, failure *error);
void plan_close(build_plan *plan);

/* Also plans to compile the engine that runs inside a fuzz target or a guest, as the sources are.
 */
void plan_add_runtime(build_plan *plan);

bool plan_compile(build_plan *plan, failure *error);

/* Links the objects, but for those `left_out`, and then `library` unless that is NULL. Returns the
 * program's path for the caller to free, or NULL. */
char *plan_link(const build_plan *plan, const string_list *left_out, const char *library,
                failure *error);

/* For a step that runs one of the scripts in fuzz/target: starts its command with that script, the
 * engine's name and the sanitizers. */
void plan_start_with_script(const build_plan *plan, const char *shell, const char *script,
                            build_step *step);
