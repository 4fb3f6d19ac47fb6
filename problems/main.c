#include "problems/problems.h"

SPAR_MAIN(BUILT_IN_PROBLEMS)
