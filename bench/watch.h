/* What a trial's process is doing, in memory that it shares with the sweep. If it dies or hangs,
 * this says whose fault that was. */
#pragma once

#include "base/failure.h"

#include <stdatomic.h>

typedef enum trial_stage {
    STAGE_HARNESS, /* including the problem's generator and `print` */
    STAGE_PARSER,
    STAGE_SOLVER,
} trial_stage;

typedef enum trial_end {
    TRIAL_CUT_SHORT,
    TRIAL_DONE,
    TRIAL_TOO_SLOW, /* for what is left of the budget */
    TRIAL_WRONG,
    TRIAL_BROKEN, /* see `error` */
} trial_end;

typedef struct trial_watch {
    _Atomic double due; /* on clock_seconds; if it passes, the process hangs */
    trial_stage stage;
    const spar_solver *solver;
    size_t input;
    bool among_others; /* in a batch or a timed pass, so `input` may not be the one at fault */

    trial_end end;
    const spar_solver *arbiter; /* which gave `expected` */
    char expected[1024], actual[1024];
    failure error;
} trial_watch;
