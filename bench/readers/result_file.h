/* Reading timings from any of the formats that docs/reference/result-files.md lists. */
#pragma once

#include "bench/stats/timings.h"

/* Adds the results of one more process to `sweep`. `source` names the bytes in errors. A document
 * without a single usable time is an error. Free the sweep whatever the outcome. */
bool timings_parse(timings *sweep, const char *bytes, size_t length, const char *source,
                   failure *error);
bool timings_read(timings *sweep, const char *path, failure *error);

/* The same for a document that is already parsed. */
bool timings_add(timings *sweep, const json_t *document, const char *source, failure *error);
