/* What is known of the answers past the reference's reach. An input is the number of turns. */
#pragma once

#include <spar/spar.h>

extern const spar_check hexant_checks[];
