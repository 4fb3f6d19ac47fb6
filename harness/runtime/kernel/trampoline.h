/* The assembly through which a guarded call goes, and what it shares with registers.c.
 *
 * It makes a frame of its own, with a copy of the arguments on the stack and canaries above them.
 * It puts junk wherever the ABI leaves the callee nothing to rely on, and known values into the
 * callee-saved registers. Afterwards it checks those, and notes what it finds. */
#pragma once

#include "runtime/kernel/signatures.h"

#if defined(__x86_64__) || defined(__aarch64__)
#define HAS_TRAMPOLINE 1
#else
#define HAS_TRAMPOLINE 0
#endif

#define GUARDS 8 /* each has an entry of its own, ENTRY_BYTES after the one before */
#define ENTRY_BYTES 16
#define CANARY_BYTES_ON_STACK 128

/* The bits of `breaches` from 0 are the callee-saved registers, in the order of their names. */
#define BREACH_STACK (1 << 24)
#define BREACH_DIRECTION (1 << 25)
#define BREACH_UPPER_STATE (1 << 26)

#define HAS_XINUSE 1 /* XGETBV tells whether the upper halves of the vectors are in use */

typedef struct guard_frame {
    void (*target)(void);
    uint64_t narrow, stack_words, vectors; /* as in a call_shape */
    uint64_t upper_junk;
    uint64_t poison; /* it fills the 256 bytes where the target's first variables lie */
    uint64_t vector_junk[2];
    uint64_t features;
    uint64_t breaches, calls;
    uint64_t unused;
} guard_frame;

/* The same for the assembler. */
#define FRAME_OFFSETS                                                                              \
    ".set .Ltarget, 0; .set .Lnarrow, 8; .set .Lstack_words, 16; .set .Lvectors, 24\n"             \
    ".set .Lupper_junk, 32; .set .Lpoison, 40; .set .Lvector_junk, 48; .set .Lfeatures, 64\n"      \
    ".set .Lbreaches, 72; .set .Lcalls, 80; .set .Lguard_bytes, 96\n"
_Static_assert(sizeof(guard_frame) == 96 && offsetof(guard_frame, features) == 64, "see above");

#define ASSEMBLY_TEXT(text) #text
#define ASSEMBLY(macro) ASSEMBLY_TEXT(macro)

/* Where a frame's canaries may end. */
#define ARGUMENT_BYTES (8 * 512 + CANARY_BYTES_ON_STACK)
_Static_assert(MOST_STACK_WORDS == 512, "see above");

#define BEGIN_TRAMPOLINE                                                                           \
    ".pushsection .text\n"                                                                         \
    ".globl spar_guard_trampoline\n"                                                               \
    ".hidden spar_guard_trampoline\n"                                                              \
    ".type spar_guard_trampoline, %function\n"                                                     \
    ".balign 16\n"                                                                                 \
    "spar_guard_trampoline:\n"                                                                     \
    ".cfi_startproc\n" FRAME_OFFSETS
#define END_TRAMPOLINE                                                                             \
    ".cfi_endproc\n"                                                                               \
    ".size spar_guard_trampoline, . - spar_guard_trampoline\n"                                     \
    ".popsection\n"

extern _Thread_local guard_frame spar_guard_frames[GUARDS] __attribute__((visibility("hidden")));
__attribute__((visibility("hidden"))) void spar_guard_trampoline(void);

/* Each architecture's file also has these. */

extern const char *const callee_saved_names[];

/* For a frame's `features`. */
uint64_t trampoline_features(void);
