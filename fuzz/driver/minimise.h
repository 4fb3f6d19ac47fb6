/* Makes a failing input smaller without changing why it fails. afl-tmin would keep any crash. */
#pragma once

#include "fuzz/driver/fuzz_replay.h"

typedef struct minimise_job {
    fuzz_target target;
    const char *cause;
    double seconds_each;
    double deadline;
} minimise_job;

/* Replaces `input`. If it is a generator's draws, and the text that they make fails in the same
 * way, that text takes their place and the job's target becomes the parser. */
shrink_outcome minimise(minimise_job *job, spar_text *input);
