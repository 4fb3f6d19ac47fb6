#include "runtime/kernel/trampoline.h"

#if defined(__aarch64__)

#include "runtime/kernel/registers.h"

const char *const callee_saved_names[] = {"x19", "x20", "x21", "x22", "x23", "x24", "x25",
                                          "x26", "x27", "x28", "x29", "d8",  "d9",  "d10",
                                          "d11", "d12", "d13", "d14", "d15"};

#define INTEGERS "x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29"
#define DOUBLES "d8, d9, d10, d11, d12, d13, d14, d15"
#define FIRST ".set .Lposition, 0\n"
#define NEXT ".set .Lposition, .Lposition + 1\n.endr\n"
#define KNOWN_VALUE "mov x17, #0x0F00 + .Lposition; movk x17, #0x5AA5, lsl #48\n"
#define CANARY "mov x17, #0xC3C3C3C3C3C3C3C3\n"

/* Takes the next bit of x10, and if that is set, turns over the bits of x11 in the register. */
#define JUNK_IN(name)                                                                              \
    "sbfx x12, x10, #0, #1; and x12, x12, x11; eor " name ", " name ", x12; lsr x10, x10, #1\n"

/* Notes a breach in x15, unless the last comparison found two values equal. */
#define NOTE_UNLESS_EQUAL(bits) "orr x14, x15, #" bits "; csel x15, x15, x14, eq\n"

/* x9 to x17 carry neither arguments nor results. `hint 34` is BTI's landing pad for a call. */
/* clang-format off */
__asm__(BEGIN_TRAMPOLINE
    ".set .Lsaved, 176\n" /* the callee-saved registers, then x30 and x16 */
    ".set .Lframe, " ASSEMBLY(ARGUMENT_BYTES) "\n"
    FIRST ".rept " ASSEMBLY(GUARDS) "\n"
    "  .balign " ASSEMBLY(ENTRY_BYTES) "\n"
    "  hint 34; mov x9, #.Lposition * .Lguard_bytes; b .Lenter\n"
    NEXT
    ".Lenter:\n"
    "mrs x16, tpidr_el0\n"
    "adrp x17, :gottprel:spar_guard_frames\n"
    "ldr x17, [x17, #:gottprel_lo12:spar_guard_frames]\n"
    "add x16, x16, x17; add x16, x16, x9\n"
    "mov x13, sp\n"
    "sub sp, sp, #.Lsaved; .cfi_adjust_cfa_offset .Lsaved\n"
    FIRST ".irp name, " INTEGERS ", " DOUBLES ", x30\n"
    "  str \\name, [sp, #8 * .Lposition]; .cfi_rel_offset \\name, 8 * .Lposition\n"
    NEXT
    "str x16, [sp, #160]\n"
    "mov x17, #.Lframe; sub sp, sp, x17; .cfi_adjust_cfa_offset .Lframe\n"
    "mov x17, #1; str x17, [x16, #.Lcalls]\n"

    /* The arguments. */
    "ldr x10, [x16, #.Lnarrow]; ldr x11, [x16, #.Lupper_junk]\n"
    ".irp name, x0, x1, x2, x3, x4, x5, x6, x7\n" JUNK_IN("\\name") ".endr\n"
    "ldr x14, [x16, #.Lstack_words]; mov x15, sp; cbz x14, 2f\n"
    "1:ldr x17, [x13], #8\n"
    JUNK_IN("x17")
    "str x17, [x15], #8; subs x14, x14, #1; b.ne 1b\n"

    /* The stack above them and below. */
    "2:" CANARY
    ".rept " ASSEMBLY(CANARY_BYTES_ON_STACK) " / 16\n  stp x17, x17, [x15], #16\n.endr\n"
    "ldr x17, [x16, #.Lpoison]\n"
    ".set .Lposition, 1\n.rept 16\n  stp x17, x17, [sp, #-16 * .Lposition]\n" NEXT

    /* The vector registers, of which only the lower halves of eight are the callee's to save. */
    "ldr q16, [x16, #.Lvector_junk]\n"
    ".irp n, 8, 9, 10, 11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
    "  mov v\\n\\().16b, v16.16b\n"
    ".endr\n"
    "ldr x14, [x16, #.Lvectors]\n"
    ".irp n, 7, 6, 5, 4, 3, 2, 1, 0\n"
    "  cmp x14, #\\n; b.hi 3f; mov v\\n\\().16b, v16.16b\n"
    ".endr\n"

    "3:" FIRST ".irp name, " INTEGERS "\n" KNOWN_VALUE "  mov \\name, x17\n" NEXT
    ".irp n, 8, 9, 10, 11, 12, 13, 14, 15\n" KNOWN_VALUE "  mov v\\n\\().d[0], x17\n" NEXT
    "ldr x17, [x16, #.Ltarget]; blr x17\n"

    "ldr x16, [sp, #.Lframe + 160]; ldr x15, [x16, #.Lbreaches]\n"
    FIRST ".irp name, " INTEGERS "\n"
    KNOWN_VALUE "  cmp \\name, x17\n" NOTE_UNLESS_EQUAL("1 << .Lposition")
    NEXT
    ".irp name, " DOUBLES "\n"
    KNOWN_VALUE "  fmov x9, \\name; cmp x9, x17\n" NOTE_UNLESS_EQUAL("1 << .Lposition")
    NEXT
    "ldr x13, [x16, #.Lstack_words]; add x13, sp, x13, lsl #3\n" CANARY
    ".rept " ASSEMBLY(CANARY_BYTES_ON_STACK) " / 8\n"
    "  ldr x9, [x13], #8; cmp x9, x17\n" NOTE_UNLESS_EQUAL(ASSEMBLY(BREACH_STACK))
    ".endr\n"
    "str x15, [x16, #.Lbreaches]\n"

    "mov x17, #.Lframe; add sp, sp, x17; .cfi_adjust_cfa_offset -.Lframe\n"
    FIRST ".irp name, " INTEGERS ", " DOUBLES ", x30\n"
    "  ldr \\name, [sp, #8 * .Lposition]; .cfi_restore \\name\n"
    NEXT
    "add sp, sp, #.Lsaved; .cfi_adjust_cfa_offset -.Lsaved\n"
    "ret\n"
    END_TRAMPOLINE);
/* clang-format on */

uint64_t trampoline_features(void) {
    return 0;
}

void vectors_tidy(void) {
}

uint64_t float_control(void) {
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

void float_state_reset(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}

const char *float_stack_breach(void) {
    return NULL;
}

#endif
