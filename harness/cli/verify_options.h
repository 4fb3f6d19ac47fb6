/* From verify's arguments to what each problem is to be checked on. */
#pragma once

#include "cli/command.h"
#include "output/shard_json.h"
#include "verify/verify.h"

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
    shard_label shard;  /* its count is 0 without --shard */
    spar_text identity; /* everything that decides which cases are checked */
} verify_request;

/* The request is to be freed even if this fails. */
bool verify_request_read(const invocation *call, uint64_t seed, verify_request *request,
                         failure *error);

void verify_request_free(verify_request *request);
