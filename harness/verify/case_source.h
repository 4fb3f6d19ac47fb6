/* Numbered cases to check, wherever they come from. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"
#include "problem/cases.h"
#include "shrink/shrink.h"

typedef enum source_kind {
    SOURCE_GENERATED,
    SOURCE_ENUMERATED,
    SOURCE_FILES,
    SOURCE_SAVED, /* files that a run replays on its own: an unreadable one is skipped */
    SOURCE_CANDIDATES,
} source_kind;

typedef struct case_source {
    source_kind kind;
    const spar_problem *problem;
    uint64_t length;
    uint64_t shard, shards; /* only every `shards`-th case from `shard` on is in it; 0 for all */
    case_mix mix;
    const string_list *files;
    const shrink_candidate *candidates;
} case_source;

typedef struct source_case {
    const void *input;  /* NULL for a gap */
    const char *answer; /* from an answer file, or NULL */
} source_case;

/* Cases are numbered from 0 to this, within the shard. */
uint64_t source_length(const case_source *source);

bool source_fetch(const case_source *source, uint64_t number, spar_context *context,
                  source_case *fetched, failure *error);

/* These say where a case came from, and give false or NULL for another kind of source. */
bool source_recipe(const case_source *source, uint64_t number, case_recipe *recipe);
const char *source_path(const case_source *source, uint64_t number);

/* The case as text, without running the parser, which may be what failed. */
void source_text(const case_source *source, uint64_t number, spar_text *text);
