/* Benchmarks that share a name. Where two do, each is called "NAME (SCOPE)". */
#pragma once

#include "bench/stats/timings.h"

/* The name with its scope, and without. Either may be given; the caller frees the result. */
char *name_with_scope(const char *name, const char *scope_name);
char *name_without_scope(const char *name, const char *scope_name);

/* A name that is alone in one sweep may have a namesake in the other. It then gets its scope too,
 * so that pairing by name pairs the same benchmarks. */
void align_namesakes(timings *before, timings *after);
