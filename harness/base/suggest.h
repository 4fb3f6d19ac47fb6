/* The error for a mistyped name. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* The one of `known` that was most likely meant; NULL if none is close. */
const char *nearest_name(const char *typed, const string_list *known);

/* Says that there is no `kind` called `typed`, with the nearest of `known`, or else all of them. */
void failure_set_unknown(failure *error, const char *kind, const char *typed,
                         const string_list *known);
