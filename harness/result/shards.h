/* A run that was split with --shard I/N, and the joining of its parts. */
#pragma once

#include "result/result.h"

/* Whether the group of benchmarks at this position is the shard's. Without --shard, all are. */
static inline bool shard_takes(const shard_label *shard, size_t position) {
    return shard->count == 0 || position % shard->count == shard->index - 1;
}

/* Names the run of a sweep's shard, from the `names` in its label and its commit. */
void shard_name_sweep(run_result *run);

/* Reads the files, which must be all the shards of one run, into an empty result. */
bool shards_join(run_result *whole, const string_list *paths, failure *error);
