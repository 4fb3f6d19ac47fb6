/* A round checks a range of cases on many threads of one child, so a solver that crashes or spins
 * ends the round and not the run. */
#pragma once

#include "process/child.h"
#include "result/sketch.h"
#include "runtime/subject/examiner.h"
#include "verify/case_source.h"
#include "verify/evidence.h"

/* How often a culprit was wrong, and the shortest case where it was. */
typedef struct shortest_mismatch {
    uint64_t count;
    uint64_t number, length;
    int trusted;
    bool with_answer_file, is_crash;
    char expected[LONGEST_SHOWN_ANSWER], actual[LONGEST_SHOWN_ANSWER];
    char note[512];
} shortest_mismatch;

/* Shared with the child, so that what it has found outlives it. */
typedef struct round_results { /* NOLINT(clang-analyzer-optin.performance.Padding): for `next` */
    atomic_uint_fast64_t next; /* the first case that no thread has taken */
    atomic_uint_fast64_t done; /* for the progress line */
    _Alignas(64) case_tally checked; /* this and the next are good only if the child replied */
    remark_sets remarks;
    atomic_bool is_locked;
    uint64_t refused; /* saved files that are no input */
    failure error;
    sketch inputs;
    evidence sizes; /* under --limits */
    shortest_mismatch mismatches[CULPRITS];
} round_results;

typedef struct round_plan {
    const subject *tested;
    const case_source *source;
    uint64_t first, end;
    int threads;
    examination asked;
    double time_limit; /* for one solver on one case */
    double deadline;   /* on clock_seconds, when the round is abandoned; 0 for never */
    /* Optional, and called every few milliseconds with the child's work so far, in seconds. Once it
     * returns false, no case is begun. */
    bool (*keep_going)(void *listener, const round_results *so_far, double worked);
    void *listener;
} round_plan;

typedef struct round_outcome {
    round_results *results;
    uint64_t reached; /* every case before this was checked, if the child replied */
    child_outcome ended;
    uint64_t held_first, held_end; /* after a death, the cases that any thread had in hand */
} round_outcome;

/* Fails for unreadable input, or if there can be no child. Free the outcome either way. */
bool round_run(const round_plan *plan, round_outcome *outcome, failure *error);
void round_outcome_free(round_outcome *outcome);

/* The child's side. */
void round_work(const round_plan *plan, round_results *results);
