/* A check's report on standard output. */
#pragma once

#include "check/check.h"

void check_print_text(const check_report *report);
void check_print_json(const check_report *report);
