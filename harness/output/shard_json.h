/* Part of a verify run as JSON: the usual result, and what it takes to join it to the others. */
#pragma once

#include "output/result_json.h"

enum {
    SHARD_FORMAT = 1
};

typedef struct shard_label {
    uint64_t index, count; /* as in --shard I/N */
    const char *run;       /* the same for all the shards of one run, and readable */
} shard_label;

/* A document's "shard". `shard->run` points into the document; `name` and `command` are for the
 * error. */
json_t *shard_label_json(const shard_label *shard);
bool shard_label_read(const json_t *document, const char *name, const char *command,
                      shard_label *shard, failure *error);

json_t *shard_to_json(const run_result *run, const shard_label *shard, finding_style style);

/* `shard->run` points into the document. `name` is for the error. */
bool shard_from_json(json_t *document, const char *name, run_result *run, shard_label *shard,
                     failure *error);
