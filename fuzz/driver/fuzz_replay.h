/* Runs one input in a fresh process, and says what became of it. */
#pragma once

#include "findings/finding.h"
#include "fuzz/driver/fuzz_target.h"

/* It owns its strings. */
typedef struct replay {
    verdict verdict;
    char *stage; /* "parser", "generator" or a solver's name */
    char *cause; /* the same for inputs that show the same fault; NULL if all was well */
    char *expected, *actual;
    char *report;
    bool cut_short;    /* by the time limit */
    bool valid;        /* the problem accepted or generated an input... */
    spar_text printed; /* ...and this is it */
} replay;

/* `seconds` is what each stage may take. A reference that takes longer, or a solver beyond its
 * reach, is only slow, which is no finding. Fails if the target cannot be run, or on Ctrl-C;
 * `outcome` is to be freed either way. */
bool replay_run(const fuzz_target *target, const spar_text *input, target_purpose purpose,
                double seconds, replay *outcome, failure *error);

bool replay_has_cause(const replay *outcome, const char *cause);

/* Replaces the finding's verdict, solver, expected, actual and detail with the outcome's. */
void replay_describe(const replay *outcome, finding *found);

void replay_free(replay *outcome);
