/* Each function returns the byte at an index, and all but the first break one
 * rule of the ABI on the way. abi_tests.c has their tests. */
#define FUNCTION(name) .globl name; .type name, %function; name:

.text
#if defined(__x86_64__)

#define LOAD movslq %esi, %rsi; movzbl (%rdi,%rsi), %eax
#define PLANT(name, ...) FUNCTION(name) LOAD; __VA_ARGS__; ret; .size name, . - name

PLANT(pick_right, nop)
PLANT(pick_callers_stack, movq $0, 16(%rsp))
PLANT(pick_stale_vector, movd %xmm9, %ecx; addl %ecx, %eax)
PLANT(pick_callee_saved, xorl %r14d, %r14d)
PLANT(pick_direction, std)
PLANT(pick_mmx, pxor %mm0, %mm0)
PLANT(pick_x87, fld1)
PLANT(pick_upper_state, vpcmpeqb %ymm0, %ymm0, %ymm0)
PLANT(pick_too_new, vpbroadcastb %xmm0, %xmm0)
PLANT(pick_crash, movl 0, %eax)
FUNCTION(pick_upper_half)
    movzbl (%rdi,%rsi), %eax
    ret

#else

#define PLANT(name, ...) FUNCTION(name) ldrb w0, [x0, w1, sxtw]; __VA_ARGS__; ret; .size name, . - name

PLANT(pick_right, nop)
PLANT(pick_callers_stack, str xzr, [sp, 8])
PLANT(pick_stale_vector, fmov w1, s20; add w0, w0, w1)
PLANT(pick_callee_saved, mov x23, xzr)
PLANT(pick_crash, mov x1, xzr; ldr w0, [x1])
FUNCTION(pick_upper_half)
    ldrb w0, [x0, x1]
    ret

#endif
.section .note.GNU-stack, "", %progbits
