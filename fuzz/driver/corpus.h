/* A target's corpus: a folder of inputs, each named by its hash, that AFL++ starts from. */
#pragma once

#include "base/text.h"
#include "fuzz/driver/fuzz_target.h"

typedef struct corpus {
    const fuzz_target *target;
    char *folder;
    double deadline; /* for preparing it */
} corpus;

bool corpus_add(const corpus *inputs, const char *bytes, size_t length, failure *error);
bool corpus_add_file(const corpus *inputs, const char *path, failure *error);
bool corpus_add_files(const corpus *inputs, const string_list *paths, failure *error);

bool corpus_list(const corpus *inputs, string_list *paths, failure *error);

/* A few inputs that mean nothing, for AFL++ to start from where there are no others. */
bool corpus_add_blanks(const corpus *inputs, failure *error);

/* Adds the entry's seeds and its findings in `out`; for a problem, also its samples, generated
 * inputs and what corpora/ holds for it. The result is told of seeds that are too long. */
bool corpus_seed(const corpus *inputs, const char *out, problem_result *result, failure *error);

/* Runs every input and deletes those that cover nothing that a shorter one does not. Those that
 * crash or hang are moved to `suspects`. What the deadline leaves unrun is kept. `counters`
 * is a meter's, or -1. */
bool corpus_cull(const corpus *inputs, const corpus *suspects, int counters, failure *error);
