/* A program that was built from sources links no MPI. So spar-mpi runs it as a child, and passes
 * its requests on to the other ranks. */
#pragma once

#include "base/failure.h"
#include "cli/cluster.h"

/* spar-mpi's side. It gives the program's exit status. */
exit_status cluster_relay_run(const cluster *ranks, const char *program, char *const *arguments,
                              failure *error);

/* The program's side: its cluster, or NULL if it was not started that way. */
const cluster *cluster_relay_join(void);
