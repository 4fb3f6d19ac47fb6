/* The folder that is shared with spar. Nothing here allocates, since that would move the heap. */
#pragma once

#include "bench/preload/preload.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* A descriptor, or -1. */
static inline int open_shared(const char *name, int flags) {
    char path[PATH_MAX];
    const char *folder = getenv(PRELOAD_FOLDER);
    int length = folder ? snprintf(path, sizeof path, "%s/%s", folder, name) : 0;
    return length > 0 && length < PATH_MAX ? open(path, flags | O_CLOEXEC, 0600) : -1;
}
