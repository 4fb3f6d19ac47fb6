/* Where a sanitizer's report says that a program died. */
#pragma once

#include "text.h"

/* Appends the innermost line of the program's own source or, if the report has no symbols, its two
 * innermost addresses (the first may be the sanitizer's memcpy). Nothing if there is no such place.
 */
void crash_site(const char *report, spar_text *site);
