/* The progress line of a whole run. AFL++ writes no figures in its first minute, so the targets
 * count their executions themselves, in memory that they share with us. */
#pragma once

#include "base/failure.h"
#include "output/progress.h"

typedef struct meter {
    int counters; /* a descriptor of fuzz_counters, which children inherit */
    double seconds;
    progress line;
} meter;

typedef struct meter_reading {
    uint64_t executions, mutator_deaths;
} meter_reading;

/* For a run of `seconds` from now. */
bool meter_start(meter *gauge, double seconds, failure *error);

meter_reading meter_read(const meter *gauge);
void meter_show(meter *gauge, const char *title);
void meter_stop(meter *gauge);
