#pragma once

#include <spar/spar.h>

/* spar_main for a process that mpirun started. Only verify is shared out; any other command runs
 * on rank 0 alone. */
int ranks_main(int argc, char **argv, const spar_problem *const *problems);
