/* Reading what a sanitizer prints as a program dies. */
#pragma once

#include "base/text.h"

/* Appends the innermost line of the program's own source or, if the report has no symbols, its two
 * innermost addresses (the first may be the sanitizer's memcpy). Nothing if there is no such place.
 */
void sanitizer_crash_site(const char *report, spar_text *site);

/* The report without AFL++'s chatter and stack frames, or the shadow bytes. The caller frees it. */
char *sanitizer_tidy(const char *report);

/* Whether the output holds a sanitizer's report. */
bool sanitizer_reported(const char *output);
