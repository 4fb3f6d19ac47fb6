/* The progress line of a whole run. The engines write few figures, so the targets
 * count their executions themselves, in memory that they share with us. */
#pragma once

#include "base/failure.h"
#include "base/output/progress.h"
#include "fuzz/target/protocol.h"

typedef struct meter {
    int counters; /* the descriptor of `shared`, which children inherit */
    fuzz_counters *shared;
    double seconds;
    progress line;
} meter;

/* For a run of `seconds` from now. */
bool meter_start(meter *gauge, double seconds, failure *error);

void meter_show(meter *gauge, const char *title);
void meter_stop(meter *gauge);
