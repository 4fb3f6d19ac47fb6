/* A stage is this same program run as a child with --json, so that whatever happens to it, the
 * night goes on. */
#pragma once

#include "base/heap.h"
#include "json/json.h"

typedef enum stage_outcome {
    STAGE_SKIPPED,
    STAGE_DONE,
    STAGE_FAILED,
    STAGE_INTERRUPTED,
} stage_outcome;

const char *stage_outcome_name(stage_outcome outcome);

/* Start from {.name = ...}. */
typedef struct stage {
    const char *name;
    stage_outcome outcome;
    int exit_code;
    double seconds;
    json_t *result;    /* what it printed, which even a failed stage may have; or NULL */
    char *summary;     /* what it did, or why it did not */
    string_list notes; /* what it left out */
} stage;

/* After how long work that should take `expected` seconds is taken to have hung. */
double stage_limit(double expected);

/* Runs `arguments`, a command and its options, which should take about `expected` seconds. */
void stage_run(stage *part, const string_list *arguments, double expected);

/* Sets the summary unless there is one: the reason for a failure comes first, and stays. */
void stage_summarize(stage *part, const char *format, ...) SPAR_PRINTF(2, 3);

void stage_free(stage *part);
