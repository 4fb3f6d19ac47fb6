/* CPU features, by the names of x86's `target` attribute, or of Arm's extensions. A list of them is
 * joined by commas, and may be empty or NULL. */
#pragma once

#include "base/failure.h"

/* Fails, with a suggestion, if the list has an unknown name. `owner` is for the message. */
bool cpu_features_check(const char *list, const char *owner, failure *error);

/* The first in the list that this CPU lacks or SPAR_ISA rules out; NULL if there is none. */
const char *cpu_lacks(const char *list);

/* Whether this CPU has them all, whatever SPAR_ISA says. */
bool cpu_has(const char *list);

/* QEMU's name for the oldest x86 CPU that has them all; NULL for an empty list, or if QEMU plays
 * none. */
const char *oldest_cpu_with(const char *list);
