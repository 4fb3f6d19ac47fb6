/* One process of a count: a job that runs by itself and is sampled, or a batch under Callgrind. */
#pragma once

#include "bench/suites/count_job.h"
#include "bench/suites/counting_room.h"
#include "bench/suites/driver.h"

enum {
    LARGEST_BATCH = 10
};

/* Start from {0}, and give it its jobs. */
typedef struct count_run {
    count_job *jobs[LARGEST_BATCH];
    size_t count;

    count_stage stage;
    count_plan plan;
    char *folder;
    size_t stripped; /* how many files the room had stripped when it began */
    process child;
    suite_output output;
} count_run;

/* What the job needs next. */
count_stage stage_of(const count_job *job);

/* If it cannot, its first job has a refusal. */
bool count_run_start(count_run *run, counting_room *room, const effort *how);

/* True once it is over. Jobs that it did not get to have neither a count nor a refusal. */
bool count_run_tend(count_run *run, counting_room *room, const effort *how);

/* Stops it, and leaves it as {0}. */
void count_run_close(count_run *run);
