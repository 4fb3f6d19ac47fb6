#include "runtime/kernel/signatures.h"

#include <stdlib.h>

#if defined(__aarch64__)
#define INTEGER_REGISTERS 8
#define RESULT_REGISTERS 0  /* of those, for a large result's address */
#define COMPLEX_REGISTERS 2 /* for a pair of floats */
static const char *const register_names[] = {"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7"};
#else
static const char *const register_names[] = {"rdi", "rsi", "rdx", "rcx", "r8", "r9"};
#define INTEGER_REGISTERS 6
#define RESULT_REGISTERS 1
#define COMPLEX_REGISTERS 1
#endif

enum {
    VECTOR_REGISTERS = 8,
    /* Where nothing is known. Each call copies them, and only a large struct would need more. */
    GUESSED_STACK_WORDS = 128,
};

static signed_function *known;
static size_t known_count;

static int by_address(const void *left, const void *right) {
    uint64_t a = ((const signed_function *)left)->address;
    uint64_t b = ((const signed_function *)right)->address;
    return (a > b) - (a < b);
}

void signatures_set(signed_function *functions, size_t count) {
    known = functions;
    known_count = count;
    if (count > 0) {
        qsort(known, count, sizeof *known, by_address);
    }
}

/* False where it cannot be placed for sure. */
static bool place_parameter(call_shape *shape, uint64_t *integers, char letter) {
    if (letter == SIGNATURE_NARROW || letter == SIGNATURE_WORD) {
        uint64_t place =
            *integers < INTEGER_REGISTERS ? (*integers)++ : REGISTER_PLACES + shape->stack_words++;
        shape->narrow |= (uint64_t)(letter == SIGNATURE_NARROW) << place;
        return true;
    }
    bool takes_two =
        letter == SIGNATURE_PAIR || (letter == SIGNATURE_COMPLEX && COMPLEX_REGISTERS == 2);
    uint64_t needed = takes_two ? 2 : 1;
    if (letter != SIGNATURE_OTHER && shape->vectors + needed <= VECTOR_REGISTERS) {
        shape->vectors += needed;
        return true;
    }
    shape->stack_words += letter == SIGNATURE_FLOAT;
    return letter == SIGNATURE_FLOAT;
}

static call_shape shape_from(const char *signature) {
    call_shape shape = {.is_known = signature[0] != SIGNATURE_OTHER,
                        .gives_table = signature[0] == SIGNATURE_TABLE};
    uint64_t integers = signature[0] == SIGNATURE_LARGE ? RESULT_REGISTERS : 0;
    for (const char *letter = signature + 1; shape.is_known && *letter; letter++) {
        shape.is_known = place_parameter(&shape, &integers, *letter);
    }
    if (!shape.is_known) {
        shape.stack_words = MOST_STACK_WORDS;
        shape.vectors = VECTOR_REGISTERS;
    }
    return shape;
}

/* Most runs ask for the same as the one before. */
call_shape shape_of(void (*function)(void)) {
    static _Thread_local void (*last)(void);
    static _Thread_local call_shape shape;
    if (function != last || !function) {
        signed_function wanted = {(uintptr_t)function};
        const signed_function *found =
            known_count ? bsearch(&wanted, known, known_count, sizeof wanted, by_address) : NULL;
        shape = found ? shape_from(found->signature)
                      : (call_shape){0, GUESSED_STACK_WORDS, VECTOR_REGISTERS};
        last = function;
    }
    return shape;
}

const char *argument_place_name(unsigned place) {
    return place < INTEGER_REGISTERS ? register_names[place] : "a word on the stack";
}
