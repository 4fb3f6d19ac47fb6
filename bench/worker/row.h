/* One benchmark, checked and ready to be timed. */
#pragma once

#include "bench/worker/inputs.h"

/* The inputs that go to one solver. Only `best` can have more than one share. */
typedef struct row_share {
    const spar_solver *solver;
    int position;        /* among the subject's solvers */
    const void **inputs; /* converted */
    size_t *positions;   /* in the input set */
    size_t count;
} row_share;

typedef struct timed_row {
    const timing_job *job;
    const input_set *set;
    void (*run)(void *row, uint64_t passes);
    size_t cases;        /* in one pass; 0 if the row does not apply to these inputs */
    double pass_seconds; /* a first guess, and a little high */

    row_share *shares;
    size_t share_count;
    spar_context context;
    arena_mark converted; /* what lies above this is one case's scratch */
    char *copy;           /* where `memcpy` writes */
} timed_row;

/* These fill in the rest of a row that has its `job` and `set`, and run each case once. On a wrong
 * result they return false, and the reply has the details. */
bool row_prepare_solver(timed_row *row, const spar_solver *solver); /* NULL for `best` */
bool row_prepare_parse(timed_row *row);
bool row_prepare_memcpy(timed_row *row);

void row_free(timed_row *row);

/* Ends a case. Most fast kernels allocate nothing, and then this costs two comparisons. */
static inline void row_rewind(timed_row *row) {
    const arena_mark *top = &row->context.memory.top;
    if (top->handed_out != row->converted.handed_out ||
        top->block_count != row->converted.block_count) {
        arena_rewind(&row->context.memory, row->converted);
    }
}
