/* Somebody else's project, as its spar.yaml describes it.
 *
 * Every path, flag and command here is as the file gives it, so it starts from `folder`: run it
 * there, or go through project_path. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"
#include "base/text.h"

#define PROJECT_FILE_NAME "spar.yaml"

typedef enum suite_kind {
    SUITE_GOOGLE_BENCHMARK, /* an executable, perhaps with arguments */
    SUITE_COMMAND,          /* a shell command, timed as a whole */
    SUITE_RUN,              /* a shell command that writes or prints its own results */
    SUITE_SPAR, /* the words that start a spar program's `bench`; no file gives this kind */
} suite_kind;

typedef struct benchmark_suite {
    char *name;
    suite_kind kind;
    char *command;
    char *place;    /* "file:line:column" of the command, whose program exists only once built */
    char *filter;   /* an extended regular expression for the benchmarks' own names; or NULL */
    double timeout; /* in seconds, for one process; 0 if none is given */
    char *fault;    /* of the kernel entry that it was made from; or NULL */
} benchmark_suite;

/* An entry under `kernels` or `fuzz`. It has either sources or, only under `fuzz`, a script. */
typedef struct source_entry {
    char *name;
    string_list sources;               /* with wildcards expanded */
    string_list flags;                 /* one word each */
    char *seeds, *dictionary, *script; /* NULL if not given */
    /* "file:line:column: cause" for the first of its paths that does not exist; or NULL. That is
     * no reason to refuse the whole file, since a broken entry should cost only itself. */
    char *fault;
} source_entry;

/* It owns all that it points to. */
typedef struct project {
    char *file;     /* as it was named */
    char *folder;   /* absolute */
    spar_text text; /* what the file holds */
    char *build;    /* a shell command; or NULL */
    benchmark_suite *suites;
    source_entry *kernels, *fuzz;
    size_t suite_count, kernel_count, fuzz_count;
} project;

/* Free the project whatever the outcome. */
bool project_load(project *loaded, const char *file, failure *error);

/* The same for the text of a file, as if it lay in `folder`. */
bool project_parse(project *loaded, const char *file, const char *folder, const char *bytes,
                   size_t length, failure *error);

/* Fails with the entry's fault, if it has one. */
bool source_entry_check(const source_entry *entry, failure *error);

/* Adds the sources and their --compile-flags, as a spar command in the project's folder takes them.
 */
void source_entry_add_words(const source_entry *entry, string_list *words);

/* One of the project's paths as an absolute one, for the caller to free. */
char *project_path(const project *owner, const char *path);

const char *suite_kind_key(suite_kind kind);

void project_free(project *loaded);
