/* Finding the smallest input that breaks somebody's program. */
#pragma once

#include "check/request.h"

/* Ctrl-C is no failure: the report says what was done. Free it in either case. */
bool check_run(const check_request *request, check_report *report, failure *error);

void check_report_free(check_report *report);
