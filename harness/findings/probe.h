/* Runs single cases past a subject's own solvers and parser, in a child. It is the pipeline's
 * tester for verify, bench and fuzz. */
#pragma once

#include "findings/pipeline.h"

/* Fill in the first group, and close it after use. */
typedef struct probe {
    const subject *tested;
    double time_limit;
    culprit_set retired;
    uint64_t memory; /* as in an examination */
    /* Optional: a fuzz target to run in place of a fork, and its settings. With the second, reports
     * name functions and lines, which is slow. */
    const char *program;
    char *const *quick_settings, *const *explaining_settings;

    child quick;
    child_outcome outcome;
    finding wanted; /* as the quick child saw it when it was last confirmed */
    arrangement focus;
    bool hasty;
} probe;

tester probe_tester(probe *self);

typedef enum probe_pace {
    PROBE_GLANCE,    /* under a short time limit, which is enough to see where a case hangs */
    PROBE_FULL,      /* under the whole one */
    PROBE_EXPLAINED, /* and with the explaining settings */
} probe_pace;

/* Runs one case past everything in a fresh child, and sets how `seen` failed, or VERDICT_OK. A
 * reference that passes the limit, or a solver beyond its reach, is only `slow`. Fails if the child
 * cannot be started, or on Ctrl-C. */
bool probe_examine(probe *self, const test_case *input, probe_pace pace, finding *seen, bool *slow,
                   failure *error);

void probe_close(probe *self);
