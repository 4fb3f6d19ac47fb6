/* brighten_neon(to: x0, from: x1, count: x2, amount: w3) */
        .text
        .globl brighten_neon
        .type brighten_neon, %function
brighten_neon:
        dup v1.16b, w3
1:      cmp x2, #16
        b.lo 2f
        ldr q0, [x1], #16
        uqadd v0.16b, v0.16b, v1.16b
        str q0, [x0], #16
        sub x2, x2, #16
        b 1b
2:      b brighten_c /* for the tail */
        .size brighten_neon, . - brighten_neon

        .section .note.GNU-stack, "", %progbits
