/* Watching one execution for the faults that do not end it with a signal: a call to exit, undefined
 * behaviour that it survives, and memory that it does not give back. */
#pragma once

#include <stdbool.h>

typedef struct watch_outcome {
    bool was_undefined; /* under AFL++, only at a place that is new */
    bool kept_memory;   /* which need not be a leak */
} watch_outcome;

void watch_start(void);

void watch_begin(void);
watch_outcome watch_end(void);

/* For a replay, whose supervisor reads the sanitizers' reports once the process is dead. */
void watch_die_if_faulty(watch_outcome outcome);
