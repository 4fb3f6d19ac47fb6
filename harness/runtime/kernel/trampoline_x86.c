#include "runtime/kernel/trampoline.h"

#if defined(__x86_64__)

#include "base/cpu.h"
#include "runtime/kernel/registers.h"

#include <cpuid.h>

const char *const callee_saved_names[] = {"rbx", "rbp", "r12", "r13", "r14", "r15"};

#define EACH_SAVED ".set .Lposition, 0\n.irp name, rbx, rbp, r12, r13, r14, r15\n"
#define NEXT ".set .Lposition, .Lposition + 1\n.endr\n"
#define KNOWN_VALUE "$0x5AA5C33C96690F00 + .Lposition"

/* Takes the next bit of rbx, and if that is set, turns over the bits of rbp in the register. */
#define JUNK_IN(name) "shrq %rbx; sbbq %r10, %r10; andq %rbp, %r10; xorq %r10, " name "\n"

/* r10 and r11 carry neither arguments nor results, and nor do the vector registers from 8 on. */
/* clang-format off */
__asm__(BEGIN_TRAMPOLINE
    ".set .Lframe, " ASSEMBLY(ARGUMENT_BYTES) " + 8\n" /* its last word holds r11 */
    ".set .Lposition, 0\n"
    ".rept " ASSEMBLY(GUARDS) "\n"
    "  .balign " ASSEMBLY(ENTRY_BYTES) "\n"
    "  endbr64; movl $.Lposition * .Lguard_bytes, %r11d; jmp .Lenter\n"
    NEXT
    ".Lenter:\n"
    "addq %fs:0, %r11\n"
    "addq spar_guard_frames@gottpoff(%rip), %r11\n"
    EACH_SAVED
    "  pushq %\\name; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %\\name, 0\n"
    NEXT
    "subq $.Lframe, %rsp; .cfi_adjust_cfa_offset .Lframe\n"
    "movq %r11, .Lframe - 8(%rsp)\n"
    "incq .Lcalls(%r11)\n"

    /* The arguments. */
    "movq .Lnarrow(%r11), %rbx\n"
    "movq .Lupper_junk(%r11), %rbp\n"
    ".irp name, rdi, rsi, rdx, rcx, r8, r9\n" JUNK_IN("%\\name") ".endr\n"
    "shrq $2, %rbx\n"
    "xorl %r12d, %r12d; jmp 2f\n"
    "1:movq .Lframe + 56(%rsp,%r12,8), %r13\n"
    JUNK_IN("%r13")
    "movq %r13, (%rsp,%r12,8); incq %r12\n"
    "2:cmpq .Lstack_words(%r11), %r12; jb 1b\n"

    /* The stack above them and below. */
    "movups .Lcanary(%rip), %xmm8\n"
    ".set .Lposition, 0\n.rept " ASSEMBLY(CANARY_BYTES_ON_STACK) " / 16\n"
    "  movups %xmm8, 16 * .Lposition(%rsp,%r12,8)\n"
    NEXT
    "movq .Lpoison(%r11), %xmm8; punpcklqdq %xmm8, %xmm8\n"
    ".set .Lposition, 1\n.rept 16\n"
    "  movaps %xmm8, -16 * .Lposition(%rsp)\n"
    NEXT

    /* The vector registers. */
    "movups .Lvector_junk(%r11), %xmm8\n"
    ".irp n, 9, 10, 11, 12, 13, 14, 15\n  movaps %xmm8, %xmm\\n\n.endr\n"
    ".irp n, 7, 6, 5, 4, 3, 2, 1, 0\n"
    "  cmpq $\\n, .Lvectors(%r11); ja 3f; movaps %xmm8, %xmm\\n\n"
    ".endr\n"

    "3:\n" EACH_SAVED "  movabsq " KNOWN_VALUE ", %\\name\n" NEXT
    "callq *.Ltarget(%r11)\n"

    "movq .Lframe - 8(%rsp), %r11\n"
    EACH_SAVED
    "  movabsq " KNOWN_VALUE ", %r10; cmpq %r10, %\\name; je 1f\n"
    "  orq $1 << .Lposition, .Lbreaches(%r11)\n"
    "1:\n"
    NEXT
    "pushfq; .cfi_adjust_cfa_offset 8; popq %r10; .cfi_adjust_cfa_offset -8\n"
    "testl $0x400, %r10d; jz 1f\n"
    "cld; orq $" ASSEMBLY(BREACH_DIRECTION) ", .Lbreaches(%r11)\n"

    /* XGETBV comes before any SSE instruction, which is slow while the upper halves are in use. */
    "1:testb $" ASSEMBLY(HAS_XINUSE) ", .Lfeatures(%r11); jz 1f\n"
    "movq %rax, %rbx; movq %rdx, %rbp; movl $1, %ecx; xgetbv\n"
    "testb $0x44, %al; movq %rbx, %rax; movq %rbp, %rdx; jz 1f\n"
    "orq $" ASSEMBLY(BREACH_UPPER_STATE) ", .Lbreaches(%r11)\n"

    "1:movq .Lstack_words(%r11), %r12; xorl %ebx, %ebx\n"
    ".set .Lposition, 0\n.rept " ASSEMBLY(CANARY_BYTES_ON_STACK) " / 8\n"
    "  movq 8 * .Lposition(%rsp,%r12,8), %r10; xorq .Lcanary(%rip), %r10; orq %r10, %rbx\n"
    NEXT
    "jz 1f; orq $" ASSEMBLY(BREACH_STACK) ", .Lbreaches(%r11)\n"

    "1:addq $.Lframe, %rsp; .cfi_adjust_cfa_offset -.Lframe\n"
    ".irp name, r15, r14, r13, r12, rbp, rbx\n"
    "  popq %\\name; .cfi_adjust_cfa_offset -8; .cfi_restore %\\name\n"
    ".endr\n"
    "retq\n"
    END_TRAMPOLINE
    ".pushsection .rodata\n"
    ".Lcanary: .quad 0xC3A596695A3C1E87, 0xC3A596695A3C1E87\n"
    ".popsection\n");
/* clang-format on */

enum {
    MXCSR_CONTROL = 0xFFC0,
    X87_SHIFT = 32,
    X87_TOP = 0x3800,
    X87_STACK_FAULT = 0x40,
    UPPER_HALVES_IN_USE = 0x44,
};

/* A CPU may report a state as being in use when it is not, and one that does so here tells nothing.
 */
static bool tells_upper_state(void) {
    unsigned words[4] = {0};
    if (!cpu_has("avx") || !__get_cpuid_count(0xD, 1, &words[0], &words[1], &words[2], &words[3]) ||
        !(words[0] & 4)) {
        return false;
    }
    __asm__ volatile("vzeroupper; xgetbv" : "=a"(words[0]), "=d"(words[1]) : "c"(1));
    return !(words[0] & UPPER_HALVES_IN_USE);
}

uint64_t trampoline_features(void) {
    return tells_upper_state() ? HAS_XINUSE : 0;
}

void vectors_tidy(void) {
    if (spar_guard_frames[0].features & HAS_XINUSE) {
        __asm__ volatile("vzeroupper");
    }
}

uint64_t float_control(void) {
    uint32_t vector = 0;
    uint16_t x87 = 0;
    __asm__ volatile("stmxcsr %0\nfnstcw %1" : "=m"(vector), "=m"(x87));
    return (vector & MXCSR_CONTROL) | (uint64_t)x87 << X87_SHIFT;
}

void float_state_reset(uint64_t control) {
    uint32_t vector = (uint32_t)control;
    uint16_t x87 = (uint16_t)(control >> X87_SHIFT);
    __asm__ volatile("fninit\nldmxcsr %0\nfldcw %1" : : "m"(vector), "m"(x87));
}

/* MMX code marks all eight registers as full, so that one more push overflows. Reading the marks
 * themselves would take many times as long. */
const char *float_stack_breach(void) {
    uint16_t before = 0;
    uint16_t after = 0;
    __asm__ volatile("fnstsw %0\nfldz\nfstp %%st(0)\nfnstsw %1" : "=m"(before), "=m"(after));
    return before & X87_TOP          ? "left values on the x87 stack"
           : after & X87_STACK_FAULT ? "left the MMX registers in use; it lacks an emms"
                                     : NULL;
}

#endif
