/* A verify run as a person reads it: the findings, then a table. */
#pragma once

#include "findings/result.h"

void verify_table_print(const run_result *run);
