/* Part of a sweep as JSON, and the joining of all the parts. */
#pragma once

#include "cli/command.h"
#include "cli/shard_option.h"

/* Whether the group of benchmarks at this position is the shard's. Without --shard, all are. */
bool shard_takes(const shard_label *shard, size_t position);

/* Does nothing without --shard. `all_names` are those of the whole sweep, in order. A shard that is
 * not sound is marked so, and cannot be merged. */
void bench_mark_shard(json_t *document, const shard_label *shard, const string_list *all_names,
                      bool is_sound);

bool is_bench_shard(const json_t *document);

/* `shard->run` points into the document. `name` is for the error. */
bool bench_shard_read(const json_t *document, const char *name, shard_label *shard, failure *error);

/* Joins an array of all the shards of one sweep, and prints the result as `bench` would have. */
exit_status bench_shards_merge(const invocation *call, const json_t *documents, failure *error);

/* The line under a table; nothing for 0. */
void print_left_out(size_t count);
