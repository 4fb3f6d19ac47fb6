/* The folders in which other revisions are built, kept between runs.
 *
 * A folder serves one commit and is built from nothing, since a Makefile that misses a dependency
 * would otherwise give one commit's name to another's code. Several spars may share the cache: a
 * folder is locked against all others while it is filled, and against removal while it is in use.
 */
#pragma once

#include "base/failure.h"

typedef struct clone_slot {
    char *folder;
    int lock;
    bool is_ready; /* otherwise it is empty, for the caller to fill */
} clone_slot;

/* Waits, until `deadline` on clock_seconds, for any other spar that is filling it. Release it
 * whatever the outcome. */
bool clone_slot_take(clone_slot *slot, uint64_t key, double deadline, failure *error);

bool clone_slot_mark_ready(clone_slot *slot, failure *error);

/* Harmless for {0}. */
void clone_slot_release(clone_slot *slot);
