/* One input, and what a solution made of it. Start from {0}. */
#pragma once

#include "check/icpc/settings.h"
#include "runtime/subject/test_case.h"
#include "runtime/verdict.h"

enum {
    SMALL_SIZE = 10 /* any brute force manages this, even one that tries every subset */
};

typedef struct trial {
    uint64_t number; /* its place in a job */
    spar_text input;
    spar_text origin;         /* where it came from, for a person */
    const settings *settings; /* a package's flags for it, if it is one of the tests */
    char *files;              /* and its folder of files, which the package owns */
    uint32_t seed;            /* if a generator made it... */
    size_t generator;         /* ...and which */
    int size;                 /* if spar chose one */
    case_recipe recipe;       /* if a family did */
    uint64_t measure;         /* the subject's, if the schedule made it */
    bool is_large;            /* of the largest size, and so costly */
    bool has_answer;
    bool skips_reference; /* so only a crash or a limit can fail it */
    double patience;      /* if not 0, a reference that takes longer is given up without an error */
    spar_text answer;

    bool skipped; /* it turned out not to be worth running */
    bool outgrew_reference;
    bool retried; /* alone, after a timeout */
    verdict verdict;
    spar_text output, detail;
    double seconds; /* of CPU time */
    double reference_seconds;
    double wall_seconds; /* for all the work on it */
    uint64_t memory;
} trial;

/* Makes `copy`, which is empty, the same question as `original`, not yet run. */
void trial_repeat(trial *copy, const trial *original);

/* Frees `kept` and puts `fresh` in its place, leaving that empty. */
void trial_move(trial *kept, trial *fresh);

void trial_free(trial *attempt);
