/* What only running a kernel test's body can show: the bounds of its first length, which are its
 * sizes, the combinations of its parameters, and the contents of its benchmarks. */
#pragma once

#include "runtime/kernel/test.h"
#include "runtime/packet.h"

/* The packet holds this, and then the combinations. */
typedef struct outline_head {
    size_t low, high;
    contents_kind timed_contents;
} outline_head;

/* A kernel's `outline`. */
void kernel_outline(const void *data, spar_text *packet);
