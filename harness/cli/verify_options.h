/* From verify's arguments to what each problem is to be checked on. */
#pragma once

#include "cli/command.h"
#include "result/shards.h"
#include "verify/verify.h"

static const double USUAL_VERIFY_TIME_LIMIT = 10;

typedef struct verify_task {
    subject tested;
    verify_job job;
    char *folder, *replay_command, *replay_options; /* the job's store points to these */
    string_list files, saved, shipped;
} verify_task;

typedef struct verify_request {
    uint64_t seed;
    double seconds; /* for all the tasks together */
    verify_task *tasks;
    size_t task_count;
    shard_label shard;  /* borrowed from the result */
    spar_text identity; /* everything that decides which cases are checked */
} verify_request;

/* Whether the options go together. It also reads --shard. */
bool verify_check_options(const invocation *call, shard_label *shard, failure *error);

/* `run` has the seed and the shard, and gets the shard's label. The request is to be freed even if
 * this fails. */
bool verify_request_read(const invocation *call, run_result *run, verify_request *wanted,
                         failure *error);

void verify_request_free(verify_request *wanted);
