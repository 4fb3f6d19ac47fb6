/* A folder of a target's inputs, each named by its hash. */
#pragma once

#include "base/text.h"
#include "fuzz/driver/fuzz_target.h"

typedef struct corpus {
    const fuzz_target *target;
    char *folder;
} corpus;

/* Where the input is, once it has been added. The caller frees it. */
char *corpus_path(const corpus *inputs, const spar_text *input);

bool corpus_add(const corpus *inputs, const char *bytes, size_t length, failure *error);
bool corpus_add_file(const corpus *inputs, const char *path, failure *error);
bool corpus_add_files(const corpus *inputs, const string_list *paths, failure *error);

bool corpus_list(const corpus *inputs, string_list *paths, failure *error);

/* A few inputs that mean nothing, for AFL++ to start from. */
bool corpus_add_blanks(const corpus *inputs, failure *error);

/* Adds the entry's seeds and its findings in `out`; for a problem, also its samples, generated
 * inputs and what corpora/ holds for it. The result is told of seeds that are too long. */
bool corpus_seed(const corpus *inputs, const char *out, problem_result *result, failure *error);
