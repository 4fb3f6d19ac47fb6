/* Each of these tests is itself wrong. Its variant is as good as its reference. */
#include <spar/kernel.h>

#include <string.h>

static void copy(uint8_t *to, const uint8_t *from, size_t n) {
    memcpy(to, from, n);
}

static void move(uint8_t *to, const uint8_t *from, size_t n) {
    memmove(to, from, n);
}

#define MISTAKEN(name) SPAR_KERNEL(name, copy, SPAR_VARIANT(move, ""))

MISTAKEN(unmarked) {
    size_t n = spar_length(test, 0, 100);
    const uint8_t *from = spar_in(test, uint8_t, n);
    unmarked(spar_out(test, uint8_t, n), from, n);
}

MISTAKEN(too_large) {
    size_t n = spar_length(test, 0, 1 << 30);
    const uint8_t *from = spar_in(test, uint8_t, n);
    uint8_t *to = spar_out(test, uint8_t, n);
    SPAR_CALL(test, too_large(to, from, n));
}

MISTAKEN(uncompared) {
    uint8_t to[8];
    const uint8_t *from = spar_in(test, uint8_t, 8);
    SPAR_CALL(test, uncompared(to, from, 8));
}

MISTAKEN(short_input) {
    size_t n = spar_length(test, 1, 100);
    const uint8_t *from = spar_in(test, uint8_t, n - 1);
    uint8_t *to = spar_out(test, uint8_t, n);
    SPAR_CALL(test, short_input(to, from, n));
}

MISTAKEN(long_output) {
    size_t n = spar_length(test, 0, 100);
    const uint8_t *from = spar_in(test, uint8_t, n);
    uint8_t *to = spar_out(test, uint8_t, n + 1);
    SPAR_CALL(test, long_output(to, from, n));
}

MISTAKEN(own_overrun) {
    size_t n = spar_length(test, 0, 100);
    uint8_t *from = spar_in(test, uint8_t, n);
    uint8_t *to = spar_out(test, uint8_t, n);
    from[n] = 0;
    SPAR_CALL(test, own_overrun(to, from, n));
}

MISTAKEN(backward_bounds) {
    size_t n = spar_length(test, 9, 1);
    SPAR_CALL(test, backward_bounds(NULL, NULL, n));
}

MISTAKEN(narrow_type) {
    const uint8_t *from = spar_in(test, uint8_t, 1, SPAR_RANGE(0, 256));
    uint8_t *to = spar_out(test, uint8_t, 1);
    SPAR_CALL(test, narrow_type(to, from, 1));
}

MISTAKEN(drawn_in_call) {
    uint8_t *to = spar_out(test, uint8_t, 1);
    SPAR_CALL(test, drawn_in_call(to, spar_in(test, uint8_t, 1), 1));
}

MISTAKEN(unsteady) {
    static _Thread_local size_t runs;
    size_t n = spar_length(test, 1, 100) + runs++ % 3;
    const uint8_t *from = spar_in(test, uint8_t, n);
    uint8_t *to = spar_out(test, uint8_t, n);
    SPAR_CALL(test, unsteady(to, from, n));
}

MISTAKEN(only_the_reference) {
    const uint8_t *from = spar_in(test, uint8_t, 1);
    uint8_t *to = spar_out(test, uint8_t, 1);
    SPAR_CALL(test, copy(to, from, 1));
}

static const char *yes(void) {
    return "yes";
}

SPAR_KERNEL(foreign_pointer, yes, SPAR_VARIANT(yes, "")) {
    SPAR_RESULT(test, foreign_pointer());
}
