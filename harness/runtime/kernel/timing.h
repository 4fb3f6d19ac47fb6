#pragma once

#include "runtime/subject/subject.h"

/* A kernel's `start_timing`. What it sets up lasts as long as the process. */
timed_call kernel_start_timing(const void *data, const void *input, int version);
