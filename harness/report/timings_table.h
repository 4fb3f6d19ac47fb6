/* One sweep's figures, for a terminal. */
#pragma once

#include "timings/timings.h"

/* The table, and a line for each benchmark that failed, on standard output. */
void timings_print(const timings *sweep);
