#include "runtime/kernel/registers.h"

#include <stddef.h>

/* The trampoline keeps its return address here and not on the stack, so that the target finds any
 * stack arguments where its caller put them. The assembly knows these offsets. */
typedef struct guard_frame {
    any_function *target; /* 0 */
    void *return_address; /* 8 */
    uint64_t clobbered;   /* 16: one more than the register's position in `names` */
    uint64_t saved[20];   /* 24 */
    uint64_t poison;      /* 184: it fills the 256 bytes where the target's first variables lie */
} guard_frame;

__attribute__((visibility("hidden"), used)) _Thread_local guard_frame spar_guard_frame;
__attribute__((visibility("hidden"))) void spar_guard_trampoline(void);

#define BEGIN_TRAMPOLINE                                                                           \
    ".pushsection .text\n"                                                                         \
    ".globl spar_guard_trampoline\n"                                                               \
    ".hidden spar_guard_trampoline\n"                                                              \
    ".type spar_guard_trampoline, %function\n"                                                     \
    ".balign 16\n"                                                                                 \
    "spar_guard_trampoline:\n"
#define END_TRAMPOLINE                                                                             \
    ".size spar_guard_trampoline, . - spar_guard_trampoline\n"                                     \
    ".popsection\n"

#if defined(__x86_64__)

static const char *const names[] = {"rbx", "rbp", "r12", "r13", "r14", "r15"};

/* r10 and r11 carry neither arguments nor results. Each register's known value is different. */
__asm__(BEGIN_TRAMPOLINE "movq spar_guard_frame@gottpoff(%rip), %r11\n"
                         "popq %fs:8(%r11)\n"
                         ".set .Lposition, 0\n"
                         ".irp name, rbx, rbp, r12, r13, r14, r15\n"
                         "  movq %\\name, %fs:24 + 8 * .Lposition(%r11)\n"
                         "  movabsq $0x5AA5C33C96690F00 + .Lposition, %\\name\n"
                         "  .set .Lposition, .Lposition + 1\n"
                         ".endr\n"
                         "movq %fs:184(%r11), %r10\n"
                         ".rept 32\n"
                         "  pushq %r10\n"
                         ".endr\n"
                         "addq $256, %rsp\n"
                         "callq *%fs:(%r11)\n"
                         "movq spar_guard_frame@gottpoff(%rip), %r11\n"
                         ".set .Lposition, 0\n"
                         ".irp name, rbx, rbp, r12, r13, r14, r15\n"
                         "  movabsq $0x5AA5C33C96690F00 + .Lposition, %r10\n"
                         "  cmpq %r10, %\\name\n"
                         "  je 1f\n"
                         "  movq $.Lposition + 1, %fs:16(%r11)\n"
                         "1:movq %fs:24 + 8 * .Lposition(%r11), %\\name\n"
                         "  .set .Lposition, .Lposition + 1\n"
                         ".endr\n"
                         "pushq %fs:8(%r11)\n"
                         "retq\n" END_TRAMPOLINE);

enum {
    MXCSR_CONTROL = 0xFFC0,
    X87_SHIFT = 32,
};

uint64_t float_control(void) {
    uint32_t vector = 0;
    uint16_t x87 = 0;
    __asm__ volatile("stmxcsr %0\nfnstcw %1" : "=m"(vector), "=m"(x87));
    return (vector & MXCSR_CONTROL) | (uint64_t)x87 << X87_SHIFT;
}

void float_control_set(uint64_t control) {
    uint32_t vector = (uint32_t)control;
    uint16_t x87 = (uint16_t)(control >> X87_SHIFT);
    __asm__ volatile("ldmxcsr %0\nfldcw %1" : : "m"(vector), "m"(x87));
}

#elif defined(__aarch64__)

static const char *const names[] = {"x19", "x20", "x21", "x22", "x23", "x24", "x25",
                                    "x26", "x27", "x28", "x29", "d8",  "d9",  "d10",
                                    "d11", "d12", "d13", "d14", "d15"};

#define FIND_FRAME                                                                                 \
    "mrs x16, tpidr_el0\n"                                                                         \
    "adrp x17, :gottprel:spar_guard_frame\n"                                                       \
    "ldr x17, [x17, #:gottprel_lo12:spar_guard_frame]\n"                                           \
    "add x16, x16, x17\n"
#define EACH_REGISTER                                                                              \
    ".set .Lposition, 0\n"                                                                         \
    ".irp name, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, "                           \
    "d8, d9, d10, d11, d12, d13, d14, d15\n"                                                       \
    "  mov x17, #0x0F00 + .Lposition\n"                                                            \
    "  movk x17, #0x5AA5, lsl #48\n"
#define NEXT_REGISTER                                                                              \
    "  .set .Lposition, .Lposition + 1\n"                                                          \
    ".endr\n"

/* x9, x16 and x17 carry neither arguments nor results. Values pass through the frame's last word,
 * since loads and stores are spelled alike for both kinds of register. */
__asm__(BEGIN_TRAMPOLINE FIND_FRAME
        "str x30, [x16, #8]\n" EACH_REGISTER "  str \\name, [x16, #24 + 8 * .Lposition]\n"
        "  str x17, [x16, #176]\n"
        "  ldr \\name, [x16, #176]\n" NEXT_REGISTER "ldr x17, [x16, #184]\n"
        ".rept 16\n"
        "  stp x17, x17, [sp, #-16]!\n"
        ".endr\n"
        "add sp, sp, #256\n"
        "ldr x17, [x16]\n"
        "blr x17\n" FIND_FRAME EACH_REGISTER "  str \\name, [x16, #176]\n"
        "  ldr x9, [x16, #176]\n"
        "  cmp x9, x17\n"
        "  b.eq 1f\n"
        "  mov x9, #.Lposition + 1\n"
        "  str x9, [x16, #16]\n"
        "1:ldr \\name, [x16, #24 + 8 * .Lposition]\n" NEXT_REGISTER "ldr x30, [x16, #8]\n"
        "ret\n" END_TRAMPOLINE);

uint64_t float_control(void) {
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

void float_control_set(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}

#endif

#if defined(__x86_64__) || defined(__aarch64__)

any_function *registers_guard(any_function *target, uint8_t poison) {
    spar_guard_frame.poison = UINT64_MAX / UINT8_MAX * poison;
    spar_guard_frame.target = target;
    spar_guard_frame.clobbered = 0;
    spar_guard_frame.return_address = NULL;
    return spar_guard_trampoline;
}

bool registers_guard_was_called(void) {
    return spar_guard_frame.return_address != NULL;
}

const char *registers_clobbered(void) {
    uint64_t position = spar_guard_frame.clobbered;
    spar_guard_frame.clobbered = 0;
    return position > 0 ? names[position - 1] : NULL;
}

#else

any_function *registers_guard(any_function *target, uint8_t poison) {
    (void)poison;
    return target;
}

bool registers_guard_was_called(void) {
    return true;
}

const char *registers_clobbered(void) {
    return NULL;
}

uint64_t float_control(void) {
    return 0;
}

void float_control_set(uint64_t control) {
    (void)control;
}

#endif
