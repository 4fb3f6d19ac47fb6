/* Line coverage, as lcov's text format holds it. */
#pragma once

#include "base/heap.h"
#include "base/text.h"

typedef struct covered_file {
    char *path;
    uint64_t lines, covered;
} covered_file;

typedef struct unreached_function {
    char *name;
    size_t file; /* its position among the files */
    uint64_t line, lines;
} unreached_function;

/* Start from {0}. It owns its strings. */
typedef struct line_coverage {
    covered_file *files;
    unreached_function *unreached; /* the largest first */
    size_t file_count, unreached_count;
    uint64_t lines, covered;
    spar_text lcov; /* the records of those files */
} line_coverage;

typedef bool file_filter(const void *data, const covered_file *file);

/* Takes in the records of the files that `is_wanted` accepts. Lines that it does not know are
 * passed over. */
void lcov_read(const char *text, file_filter *is_wanted, const void *data, line_coverage *coverage);

void coverage_free(line_coverage *coverage);
