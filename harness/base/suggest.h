/* The error for a mistyped name. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* Says that there is no `kind` called `typed`, with the nearest of `known`, or else all of them. */
void failure_set_unknown(failure *error, const char *kind, const char *typed,
                         const string_list *known);
