/* A kernel test's input: every argument and buffer that its body asked for, in order, with what the
 * reference made of them. It holds values and not draws, so a saved one outlives the generators. */
#pragma once

#include "runtime/kernel/elements.h"
#include "runtime/read/input.h"

typedef enum argument_kind {
    ARGUMENT_LENGTH,
    ARGUMENT_INT,
    ARGUMENT_REAL,
    ARGUMENT_PARAM,
    ARGUMENT_INPUT,
    ARGUMENT_OUTPUT,
    ARGUMENT_INOUT,
    ARGUMENT_KINDS
} argument_kind;

typedef struct argument {
    argument_kind kind;
    element_type type;
    uint64_t bits;        /* a number's value... */
    uint64_t plainest;    /* ...and the one that it shrinks towards */
    size_t count;         /* a buffer's elements, without the gaps between its rows */
    const void *values;   /* as the body got them; NULL for an output */
    const void *passed;   /* as the kernel got them, if the body changed them in between */
    const void *expected; /* the first `used` elements that the reference left there */
    size_t used;
    uint64_t line;          /* in the file that it was read from */
    const char *name;       /* a parameter's */
    const int64_t *choices; /* `count` of them, if it is one of a list */
} argument;

/* A value that SPAR_RESULT yielded. */
typedef struct call_result {
    element_type type;
    size_t count; /* 1, or the bytes of a struct */
    const void *values;
    bool is_complex, is_pointer;
} call_result;

/* It all lives in one context. */
typedef struct kernel_record {
    argument *arguments;
    size_t count;
    call_result *results;
    size_t result_count;
    void (**functions)(void); /* that the reference's run gave to SPAR_FUNCTION */
    size_t function_count;
    uint64_t *identities;  /* of each version that has run; 0 for the others */
    bool left_upper_state; /* the reference did */
    bool has_other_length; /* than was asked for, since the body skips that */
    unsigned layout;       /* where the reference had its buffers; see runtime/kernel/layout.h */
} kernel_record;

static inline bool is_buffer(const argument *item) {
    return item->kind >= ARGUMENT_INPUT;
}

/* Each adds a zeroed entry. Earlier entries may move. */
argument *record_add_argument(kernel_record *record, spar_context *context);
call_result *record_add_result(kernel_record *record, spar_context *context);
void record_add_function(kernel_record *record, void (*function)(void), spar_context *context);

/* "length", "int", "real", "param", "input", "output" or "inout". */
const char *argument_kind_name(argument_kind kind);

/* The sum of its lengths. */
uint64_t record_measure(const kernel_record *record);
/* How many bytes its buffers of this kind hold. */
uint64_t record_bytes(const kernel_record *record, argument_kind kind);

/* A line for each argument, as docs/reference/stored-files.md describes. */
void record_print(const kernel_record *record, spar_text *text);
/* Gives the arguments alone, or NULL. */
const kernel_record *record_parse(const char *bytes, size_t length, spar_context *context,
                                  parse_error *refusal);

enum {
    LARGEST_BUFFER =
        1 << 26 /* bytes; this much address space is set aside for each, on each thread */
};
