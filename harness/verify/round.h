/* A round checks a range of cases in a worker process, so a solver that crashes or spins ends the
 * round and not the run.
 *
 * The worker is a plain fork. libgomp does not survive one after a parallel region, so the
 * supervisor never runs a solver and never starts a thread. */
#pragma once

#include "findings/finding.h"
#include "verify/board.h"
#include "verify/case_source.h"

/* Called every few milliseconds, with the cases checked so far and how far the range has got. */
typedef struct round_watcher {
    void (*tick)(void *listener, uint64_t cases, uint64_t reached);
    void *listener;
} round_watcher;

typedef struct round_plan {
    const case_source *source;
    uint64_t first, end;
    double deadline; /* no case is begun after this */
    int threads;
    stage_set tested;  /* the solvers to check, and the parser */
    stage_set retired; /* those that may not run at all */
    double time_limit; /* for one solver on one case */
    bool one_by_one;   /* no batches, so that a death points at one case */
    bool until_mismatch;
    round_watcher watcher;
} round_plan;

typedef struct round_outcome {
    board *board;
    size_t board_bytes;
    uint64_t reached; /* every case before this was checked, if `ending` is VERDICT_OK */
    verdict ending;   /* or VERDICT_CRASH or VERDICT_TIMEOUT */
    int culprit;      /* the lane that timed out; for a crash, a lane that may be to blame */
    spar_text detail; /* how the worker died, and the end of what it printed */
} round_outcome;

/* Fails where nothing can be blamed on a solver: unreadable input, no memory, no process. The
 * outcome is to be freed either way. */
bool round_run(const round_plan *plan, round_outcome *outcome, failure *error);

void round_outcome_free(round_outcome *outcome);

/* The worker's side. */
void worker_run(const round_plan *plan, board *shared);
