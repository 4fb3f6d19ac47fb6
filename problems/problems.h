/* The built-in problems. A new one is a folder here and an entry in this list. */
#pragma once

#include <spar/spar.h>

extern const spar_problem waypoints_problem, deadend_problem, hexant_problem, wallbreak_problem;

#define BUILT_IN_PROBLEMS &waypoints_problem, &deadend_problem, &hexant_problem, &wallbreak_problem
