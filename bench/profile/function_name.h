/* What to call a function that Callgrind names. */
#pragma once

#include <stdbool.h>

/* Without a C++ function's result, parameters and template arguments, and without the marks of a
 * compiler's copies, which differ between builds. The caller frees it. */
char *short_function_name(const char *written);

/* Whether a short name is the language's own, whichever file it was linked into. */
bool is_library_name(const char *name);
