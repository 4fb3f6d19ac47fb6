/* A target's folder, OUT/fuzz/PROBLEM/TARGET, and moving inputs into and out of it. */
#pragma once

#include "fuzz/driver/corpus.h"

typedef struct workspace {
    const fuzz_target *target;
    char *afl;      /* AFL++'s own output from the last turn */
    char *tokens;   /* the dictionaries, joined */
    char *last_new; /* a file that says when an edge was last new */
    corpus inputs;
    corpus suspects; /* that wait to be replayed */
    int lock;
} workspace;

/* It only names the files. */
workspace workspace_in(const char *out, const fuzz_target *target);
void workspace_free(workspace *place);

/* Keeps other runs out until it is freed. */
bool workspace_lock(workspace *place, failure *error);

/* Adds the paths of the corpus so far, whose latest inputs are still in AFL++'s queue. */
bool workspace_list_inputs(const workspace *place, string_list *paths, failure *error);

/* Adds the paths of all that may fail and has not been settled. */
bool workspace_list_suspects(const workspace *place, string_list *paths, failure *error);

/* Takes in the entry's corpora, suspects and findings from the --out folder of another run. */
bool workspace_pool(const fuzz_entry *entry, const char *out, const char *other, failure *error);

/* Copies the entry's corpora, culled, into `folder`, and adds to `count` how many files that is. */
bool workspace_export(const fuzz_entry *entry, const char *out, const char *folder, size_t *count,
                      failure *error);
