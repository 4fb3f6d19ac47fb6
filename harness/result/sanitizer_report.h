/* Reading what the sanitizers print. */
#pragma once

#include "base/heap.h"
#include "base/text.h"

#define FRAME_START "    #"
/* How the fuzz runtime names its functions that appear in a stack. */
#define RUNTIME_PREFIX "spar_fuzz_"

/* Whether the output holds a sanitizer's report. */
bool sanitizer_reported(const char *output);

/* Adds each report in the output, with the last few lines before it. One run may have several: it
 * goes on past harmless undefined behaviour, and each place that leaks has its own. */
void sanitizer_split(const char *output, string_list *reports);

bool sanitizer_is_leak(const char *report);

/* What went wrong, as in "double-free" or "failed assertion", for the caller to free; or NULL. */
char *sanitizer_error_name(const char *report);

/* The report without the engine's stack frames or the shadow bytes. The caller frees it. */
char *sanitizer_tidy(const char *report);
