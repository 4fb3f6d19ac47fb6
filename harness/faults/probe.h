/* Runs single cases past a subject's own solvers and parser, in a child. It is the pipeline's
 * tester for verify, bench and fuzz. */
#pragma once

#include "faults/pipeline.h"

/* What one case showed. Start from {0}; probe_examine replaces it. */
typedef struct fault_list {
    finding *items; /* without their inputs */
    size_t count;
    bool is_slow; /* the reference passed the limit, or a solver did beyond its reach */
} fault_list;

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
    finding wanted;       /* what was last confirmed */
    fault_list explained; /* the other sites that shrinking has met */
    arrangement focus;
    double candidate_limit;
} probe;

tester probe_tester(probe *self);

typedef enum probe_pace {
    PROBE_GLANCE,    /* under a short time limit, which is enough to see where a case hangs */
    PROBE_FULL,      /* under the whole one */
    PROBE_EXPLAINED, /* and with the explaining settings */
    PROBE_WARM,      /* under the whole limit, in a child that other cases have passed through */
} probe_pace;

/* Runs one case past everything, in a fresh child at any pace but the last. Fails if that cannot be
 * started, or on Ctrl-C. */
bool probe_examine(probe *self, const test_case *input, probe_pace pace, fault_list *faults,
                   failure *error);

void fault_list_add(fault_list *faults, const finding *found);
void fault_list_free(fault_list *faults);

/* Runs the cases for the sake of what they do, whether or not they fail. */
bool probe_run_all(probe *self, const test_case *cases, size_t count, failure *error);

void probe_close(probe *self);
