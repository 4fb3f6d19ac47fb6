/* Whether a graph has the properties that its rule asks for. */
#pragma once

#include "check/format/datum.h"

/* NULL if it has. Otherwise what is wrong, with `edge` set to the edge that shows it, or to the
 * last edge where no single one does. */
const char *graph_flaw(const datum *graph, int64_t vertices, size_t *edge, spar_context *context);
