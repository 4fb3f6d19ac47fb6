/* The summary's comparison of two runs, on standard output. */
#pragma once

#include "base/json/json.h"

void changes_print_text(const json_t *summary);

/* Fit for release notes. */
void changes_print_markdown(const json_t *summary);
