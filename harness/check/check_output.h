/* A check's report on standard output. */
#pragma once

#include "check/check.h"

void check_print_text(const check_report *report);
/* Adds what only check knows to the JSON of its result. */
void check_extend_json(const check_report *report, json_t *document);
