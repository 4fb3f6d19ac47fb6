/* One run of a compiler or a linker, whose result is kept in the compile cache. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* Start from {0}. It owns all that it points to. */
typedef struct build_step {
    char *name;          /* for messages: "codec.c does not compile" */
    string_list command; /* without -o */
    const char *tool;    /* borrowed: the program whose upgrade outdates the result */
    char *output;        /* the file that it makes, within its folder */
    string_list inputs;  /* files that it reads, besides the headers that a compiler lists */
    bool is_link;
    bool is_relative; /* its paths start from the current folder */
    char *product;    /* that file's path, once it has run */
} build_step;

/* Runs those that the cache does not have, on all CPUs. A message of the compiler's is
 * STATUS_USAGE. */
bool build_steps_run(build_step *steps, size_t count, const char *cache, failure *error);
void build_step_free(build_step *step);
