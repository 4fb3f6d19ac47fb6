/* The memory that a worker process shares with its supervisor. It outlives the worker, so whatever
 * ends that, the board says what each thread was doing and what had been found. */
#pragma once

#include "base/failure.h"
#include "subject/sketch.h"
#include "subject/tally.h"

#include <stdatomic.h>

/* A stage is what a thread is running: a position in problem_solver_at's list, or one of these. */
enum {
    MAX_SOLVERS = 60,
    STAGE_PARSER = MAX_SOLVERS,
    STAGE_GENERATOR,
    STAGE_IDLE,
    BLAMED_STAGES = STAGE_PARSER + 1, /* a failure in a later one is no finding */
};

typedef uint64_t stage_set;

static inline stage_set stage_bit(int stage) {
    return (stage_set)1 << stage;
}

/* One thread's, on a cache line of its own. */
typedef struct lane {
    _Alignas(64) atomic_uint_fast64_t steps; /* stands still while a solver hangs */
    atomic_int stage;
    atomic_uint_fast64_t first, end; /* the cases of this step: one, or a batch */
    atomic_uint_fast64_t cases;      /* so far, for the progress line */
} lane;

enum {
    LONGEST_SHOWN_ANSWER = 1 << 14
};

/* How often a stage was wrong, and the shortest case where it was. */
typedef struct mismatch {
    uint64_t count;
    uint64_t number, length;
    bool with_answer_file;
    char expected[LONGEST_SHOWN_ANSWER], actual[LONGEST_SHOWN_ANSWER];
    char note[256];
} mismatch;

typedef struct board {
    atomic_uint_fast64_t next; /* the first case that no thread has taken */
    atomic_bool stop;
    _Alignas(64) bool finished; /* the next two are good only then */
    case_tally checked;
    stage_set ran;
    failure error;
    sketch inputs;
    char last_expected[LONGEST_SHOWN_ANSWER]; /* kept when one thread goes case by case */
    mismatch mismatches[BLAMED_STAGES];
    lane lanes[];
} board;
