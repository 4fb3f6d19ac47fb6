/* One run of a compiler, a linker or a build script, whose result is kept in the cache. */
#pragma once

#include "build/compiler.h"

/* Start from {0}. It owns all that it points to. */
typedef struct build_step {
    char *name; /* for messages */
    tool_kind kind;
    string_list command; /* without -o */
    char *output;        /* the file that it makes, within its folder */
    build_inputs
        inputs;       /* those that neither the command nor the tool names; once it has run, all */
    bool is_relative; /* its paths start from the current folder */
    char *product;    /* that file's path, once it has run */
} build_step;

/* Runs those that the cache does not have, on all CPUs. */
bool build_steps_run(build_step *steps, size_t count, failure *error);

void build_step_free(build_step *step);
