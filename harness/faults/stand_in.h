/* A stand-in is a subject whose methods ask a guest; see runtime/kernel/guest.h. So verify, the
 * probe and the shrinker work on a kernel test under an emulator as they do on any other. */
#pragma once

#include "base/failure.h"
#include "runtime/subject/subject.h"

/* One for each kernel test of a program for AArch64. The list is ended by NULL, and lasts as long
 * as the process. NULL if the program cannot be run. */
subject *const *stand_ins_for_arm(const char *program, failure *error);

/* One of this program's own kernel tests, on QEMU's x86 CPU of that name. There, nothing but an
 * instruction that the CPU lacks counts as a fault. */
subject stand_in_on_cpu(const subject *tested, const char *model);
/* Only for the second. */
void stand_in_free(subject *played);

#define X86_EMULATOR "qemu-x86_64"
#define EMULATOR_PACKAGE "qemu-user"
