/* Numbered cases to check, wherever they come from. */
#pragma once

#include "base/failure.h"
#include "faults/mix.h"

typedef enum source_kind {
    SOURCE_GENERATED,
    SOURCE_ENUMERATED,
    SOURCE_LIMITS,
    SOURCE_FILES,
    SOURCE_SAVED, /* files that a run replays on its own: an unreadable one is skipped */
} source_kind;

typedef struct case_source {
    source_kind kind;
    uint64_t length;
    uint64_t shard, shards; /* only every `shards`-th case from `shard` on is in it; 0 for all */
    case_mix mix;
    const string_list *files;
} case_source;

/* Cases are numbered from 0 to this, within the shard. */
uint64_t source_length(const case_source *source);

/* Replaces `fetched`. It runs nothing of the user's, and fails only if a file cannot be read. */
bool source_fetch(const case_source *source, uint64_t number, test_case *fetched, failure *error);

/* The file that a case comes from, or NULL. */
const char *source_path(const case_source *source, uint64_t number);

/* Where it comes from, for a person, and for the caller to free. */
char *source_describe(const case_source *source, uint64_t number);
