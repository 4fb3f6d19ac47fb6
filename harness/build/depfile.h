/* The files that a compiler says it read. */
#pragma once

#include "base/heap.h"

/* Adds the prerequisites of every rule in a Makefile fragment, as cc -MMD and rustc write. */
void depfile_parse(const char *bytes, size_t length, string_list *paths);
