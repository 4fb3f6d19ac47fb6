/* The signatures of a program's functions, from its DWARF, by elfutils' libdw. That is loaded only
 * here, so no other command needs it. */
#pragma once

#include "runtime/kernel/signatures.h"

/* Start from {0}. */
typedef struct signature_list {
    signed_function *items;
    size_t count;
} signature_list;

/* Adds those of one file, of any architecture, with `bias` added to their addresses. It adds none
 * without debug information, or without libdw. */
void signatures_read(signature_list *list, const char *path, uint64_t bias);

/* Hands those of this program and of its own libraries to signatures_set, once. */
void signatures_learn_own(void);

#define LIBDW_PACKAGE "libdw1"
bool has_libdw(void);
