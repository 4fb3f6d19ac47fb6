#include <spar/spar.h>

SPAR_MAIN(NULL)
