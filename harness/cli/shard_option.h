/* --shard I/N, which verify and bench share. */
#pragma once

#include "cli/command.h"
#include "output/shard_json.h"

/* Sets the index and the count, if the option is given. */
bool option_shard(const invocation *call, shard_label *shard, failure *error);
