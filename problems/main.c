#include "problems/problems.h"

/* This program is spar itself, so it heeds a spar.yaml; see harness/cli/resolve.c. */
const bool spar_is_stock = true;

SPAR_MAIN(BUILT_IN_PROBLEMS)
