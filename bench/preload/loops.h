#pragma once

#include <stdbool.h>

/* Whether this thread is between PauseTiming and ResumeTiming, where nothing is counted. */
extern _Thread_local bool is_paused
    __attribute__((tls_model("initial-exec"), visibility("hidden")));
