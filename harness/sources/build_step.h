/* One run of a compiler, a linker or a build script, whose result is kept in the compile cache. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

typedef enum step_kind {
    STEP_COMPILE,
    STEP_LINK,
    STEP_SCRIPT,
} step_kind;

/* Start from {0}. It owns all that it points to. */
typedef struct build_step {
    char *name;          /* for messages: "codec.c does not compile" */
    string_list command; /* without -o */
    const char *tool;    /* borrowed: the program whose upgrade outdates the result */
    char *output;        /* the file that it makes, within its folder */
    string_list inputs;  /* files that it reads, besides the headers that a compiler lists */
    step_kind kind;
    bool is_relative; /* its paths start from the current folder */
    char *product;    /* that file's path, once it has run */
} build_step;

/* Adds a path to both its command and its inputs. */
void build_step_add_input(build_step *step, const char *path);

/* Runs those that the cache does not have, on all CPUs. A message of the compiler's is
 * STATUS_USAGE. */
bool build_steps_run(build_step *steps, size_t count, const char *cache, failure *error);
void build_step_free(build_step *step);
