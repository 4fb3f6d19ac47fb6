/* The other processes of a run under spar-mpi. Plain spar has none, and links no MPI. */
#pragma once

#include "base/heap.h"

typedef struct cluster {
    int rank, size;
    void *self;
    /* Rank 0's value, on every rank. */
    uint64_t (*agree)(void *self, uint64_t value);
    /* Adds `count` to one of the counters that all ranks share, and returns what it was. */
    uint64_t (*take)(void *self, size_t counter, uint64_t count);
    /* Rank 0 keeps those counters, so it must call this often. */
    void (*serve)(void *self);
    /* Every rank calls this once, last. Rank 0 receives the others' texts. */
    void (*gather)(void *self, const char *text, string_list *others);
} cluster;

/* spar_main, for one rank of `ranks`; NULL if there is no cluster. */
int run_command_line(int argc, char **argv, const spar_problem *const *problems,
                     const cluster *ranks);
