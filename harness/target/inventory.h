/* What the files under the current folder are for, as far as their names and words tell. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* Start from {0}. Each list holds paths, and is sorted. */
typedef struct inventory {
    string_list files; /* all but those that git ignores */
    string_list benchmarks, kernel_tests, harnesses, fuzz_scripts;
    string_list library; /* the other sources, less programs, tests and examples */
} inventory;

bool inventory_take(inventory *found, failure *error);
void inventory_free(inventory *found);

/* The executable that a Google Benchmark source most likely ends up in, for the caller to free. */
char *guess_executable(const inventory *found, const char *source);

/* Of "src/a.c", these are "src/" and "a". The caller frees them. */
char *folder_part(const char *path);
char *stem_part(const char *path);
