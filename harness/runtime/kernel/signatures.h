/* Where a function's arguments lie, as far as its debug information has told. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A signature is a letter for the result, and one for each parameter. */
typedef enum signature_letter {
    SIGNATURE_PLAIN = '-',   /* a result that changes nothing for the arguments */
    SIGNATURE_LARGE = 'L',   /* a struct that is returned through memory */
    SIGNATURE_TABLE = 'T',   /* a result that is, or holds, pointers to functions */
    SIGNATURE_NARROW = 'i',  /* an integer of up to 32 bits */
    SIGNATURE_WORD = 'p',    /* a wider one, or a pointer */
    SIGNATURE_FLOAT = 'f',   /* or a double */
    SIGNATURE_COMPLEX = 'c', /* of floats */
    SIGNATURE_PAIR = 'C',    /* of doubles */
    SIGNATURE_VECTOR = 'v',
    SIGNATURE_OTHER = '?', /* from here on nothing is known */
    LONGEST_SIGNATURE = 40,
} signature_letter;

typedef struct signed_function {
    uint64_t address;
    char signature[LONGEST_SIGNATURE];
} signed_function;

/* Takes over the array, which lasts as long as the process. Call it before any thread starts. */
void signatures_set(signed_function *functions, size_t count);

enum {
    REGISTER_PLACES = 8, /* in `narrow`, before the words on the stack */
    MOST_STACK_WORDS = 512,
};

typedef struct call_shape {
    uint64_t narrow;      /* a bit for each place whose upper half means nothing */
    uint64_t stack_words; /* that may hold arguments */
    uint64_t vectors;     /* how many vector registers may */
    bool is_known;        /* otherwise those two are only bounds */
    bool gives_table;
} call_shape;

call_shape shape_of(void (*function)(void));

/* For a bit of `narrow`: "rdx", or "a word on the stack". */
const char *argument_place_name(unsigned place);
