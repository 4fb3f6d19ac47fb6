/* One workload, from generating its inputs to timing its rows. It runs in a process of its own. */
#pragma once

#include "bench/plan.h"
#include "bench/shim.h"
#include "bench/watch.h"

typedef struct trial_settings {
    double each;       /* seconds to spend on a row */
    int repetitions;   /* 0 to choose by how slow a row is */
    size_t inputs;     /* 0 to choose */
    double time_limit; /* on one case */
    uint64_t memory;   /* for one solver */
    double deadline;   /* on clock_seconds, or INFINITY */
} trial_settings;

typedef struct trial {
    const workload *work;
    trial_settings settings;
    const string_list *barred; /* the names of this problem's solvers that were found wrong */
    const shim *timer;
    trial_watch *watch;
} trial;

/* Appends the rows as a JSON array if it ends in TRIAL_DONE. */
trial_end trial_run(const trial *job, spar_text *json);

/* Notes that `stage` is about to handle `cases` cases, starting at `input`. */
void trial_announce(const trial *job, trial_stage stage, size_t input, uint64_t cases);
