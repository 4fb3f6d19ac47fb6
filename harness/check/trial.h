/* One input, and what a solution made of it. Start from {0}. */
#pragma once

#include "judge/settings.h"
#include "run/verdict.h"
#include "subject/test_case.h"

typedef struct trial {
    uint64_t number; /* its place in a job */
    spar_text input;
    spar_text origin;         /* where it came from, for a person */
    const settings *settings; /* a package's flags for it, if it is one of the tests */
    uint32_t seed;            /* if the generator made it */
    case_recipe recipe;       /* if a family did */
    uint64_t measure;         /* the subject's, if the schedule made it */
    bool is_large;            /* of the largest size, and so costly */
    bool has_answer;
    spar_text answer;

    bool skipped; /* it turned out not to be worth running */
    bool retried; /* alone, after a timeout */
    verdict verdict;
    spar_text output, detail;
    double seconds;      /* of CPU time */
    double wall_seconds; /* for all the work on it */
    uint64_t memory;
} trial;

/* Makes `copy`, which is empty, the same question as `original`, not yet run. */
void trial_repeat(trial *copy, const trial *original);

/* Frees `kept` and puts `fresh` in its place, leaving that empty. */
void trial_move(trial *kept, trial *fresh);

void trial_free(trial *attempt);
