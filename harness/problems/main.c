#include "problems.h"

SPAR_MAIN(BUILT_IN_PROBLEMS)
