#include "problems/problems.h"
#include "verify/mpi/ranks.h"

int main(int argc, char **argv) {
    return ranks_main(argc, argv, (const spar_problem *const[]){BUILT_IN_PROBLEMS, NULL});
}
