/* What it takes to build a program against this very spar. The build and the installation each
 * write it into share/spar/toolchain, as KEY=VALUE lines whose paths start from that folder. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

typedef struct toolchain {
    char *include, *library;
    string_list link_flags;
    char *runtime; /* the root of the sources that go into a fuzz target... */
    string_list runtime_files;
    char *harness_runtime; /* ...which a harness gets from this archive, uninstrumented */
} toolchain;

/* Free it whatever the outcome. */
bool toolchain_load(toolchain *tools, failure *error);
void toolchain_free(toolchain *tools);
