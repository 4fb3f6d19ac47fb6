#pragma once

#include "cli/resolve.h"

/* Prints the entries of a project file. It runs `build` only if one of their paths is missing. */
bool list_project(const invocation *call, chosen_targets *chosen, failure *error);
