/* brighten_sse2(to: rdi, from: rsi, count: rdx, amount: cl) */
        .text
        .globl brighten_sse2
        .type brighten_sse2, @function
brighten_sse2:
        movzbl %cl, %ecx
        imull $0x01010101, %ecx, %eax
        movd %eax, %xmm1
        pshufd $0, %xmm1, %xmm1
1:      cmpq $16, %rdx
        jb 2f
        movdqu (%rsi), %xmm0
        paddusb %xmm1, %xmm0
        movdqu %xmm0, (%rdi)
        addq $16, %rsi
        addq $16, %rdi
        subq $16, %rdx
        jmp 1b
2:      jmp brighten_c@PLT /* for the tail */
        .size brighten_sse2, . - brighten_sse2

        .section .note.GNU-stack, "", @progbits
