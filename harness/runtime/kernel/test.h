/* What is behind spar_test: one run of a kernel test's body, with one version of the kernel.
 *
 * A run either makes a record, and then its version is the reference; or it repeats a record, and
 * is held to it. It ends early, by a long jump, at the first fault. */
#pragma once

#define SPAR_NO_MAIN
#include <spar/kernel.h>

#include "runtime/kernel/contents.h"
#include "runtime/kernel/layout.h"
#include "runtime/kernel/record.h"
#include "runtime/kernel/registers.h"

#include <setjmp.h>

enum {
    MOST_PARAMS = 8,
    MOST_CHOICES = 256, /* of one parameter */
    LONGEST_LABEL = 200,
};

/* One choice for each of a test's parameters, by its position in the list. */
typedef struct combination {
    uint8_t choices[MOST_PARAMS];
    size_t count;
    char label[LONGEST_LABEL]; /* "filter:1/w:8" */
} combination;

typedef struct kernel_test {
    const char *name, *place;
    void (*enter)(spar_test *, spar_function);
    spar_variant *versions; /* the reference first */
    size_t version_count;
    const spar_family *families; /* one for each contents_kind */
    uint64_t runnable;           /* a bit for each version that this CPU can run */
    bool is_dispatched;          /* its versions are levels, and have no functions */
    const combination *combinations;
    contents_kind timed_contents;
} kernel_test;

/* Rising, so that of several layouts' faults the most telling one is reported. */
typedef enum fault_kind {
    FAULT_NONE,
    FAULT_WRONG,      /* an element or a result; or the state that a call must preserve */
    FAULT_SIGNAL,     /* that says no more than where it was */
    FAULT_ILLEGAL,    /* an instruction that the CPU does not have */
    FAULT_MISALIGNED, /* with several buffers to suspect */
    FAULT_MISALIGNED_ONE,
    FAULT_GUARD, /* an access outside a buffer, of which only the first byte is known */
    FAULT_CANARY,
} fault_kind;

/* Its strings live in the run's context. */
typedef struct kernel_fault {
    fault_kind kind;
    const char *what; /* "read 1 byte past the end of input 1 (tests.c:6)" */
    const char *expected, *actual;
} kernel_fault;

/* A change to a record, which the body is run again to make good. {0} changes nothing. */
typedef struct record_edit {
    enum {
        EDIT_NONE,
        EDIT_NUMBER,  /* the argument becomes `bits`, and buffers are refitted */
        EDIT_PLAIN,   /* `count` of its elements from `first` on become the plainest */
        EDIT_ONES,    /* or all ones */
        EDIT_ELEMENT, /* or `bits` */
    } kind;
    size_t position;
    uint64_t bits;
    size_t first, count;
    enum {
        REFIT_KEEP_FRONT,
        REFIT_KEEP_BACK,
        REFIT_PLAIN,
        REFIT_ONES,
        REFIT_HIGHEST,
        REFIT_LOWEST,
        REFITS
    } refit;
} record_edit;

/* One of the body's buffers, as it lies in memory. */
typedef struct placed_buffer {
    size_t position; /* among the arguments */
    argument_kind kind;
    int number; /* among those of its kind, from 1 */
    const char *place;
    element_type type;
    char *start; /* of the row that is first in memory */
    size_t row_bytes, rows, stride_bytes;
    bool is_upward; /* the stride is negative */
    size_t extent;  /* in bytes, to the end of the row that is last in memory */
    size_t padding, padding_before, row_padding; /* in bytes; the first includes the last */
    bool is_complex;
    size_t alignment;
    size_t element_size; /* of the body's type; a struct is many elements of `type` */
    size_t used;         /* elements */
    bool is_borrowed;    /* an output in an input's memory */
    bool is_lent;        /* that input */
} placed_buffer;

typedef struct float_tolerance {
    uint64_t ulps;
    double absolute, relative;
} float_tolerance;

/* What a run has learnt of the test. */
typedef struct test_outline {
    bool ends_at_length; /* or else at the call, if there is no parameter before it */
    size_t low, high;    /* the bounds of the first length */
    combination made;
    size_t choice_counts[MOST_PARAMS];

    contents_kind timed_contents;
} test_outline;

/* How a run without a fault has ended. */
typedef enum run_end {
    RUN_WHOLE,
    RUN_WITHOUT_CALL, /* the body returned early, or its function is NULL */
    RUN_AS_REFERENCE, /* its functions are the reference's */
    RUN_AS_VARIANT,   /* or a lower variant's */
    RUN_CUT,          /* as it was asked to be */
} run_end;

/* What a run is to do. */
typedef struct run_order {
    const kernel_test *kernel;
    int version;
    unsigned layout;
    spar_context *context;
    kernel_record *made;         /* receives the arguments, if this run makes a record... */
    const kernel_record *stored; /* ...which come from here, or else from the context's draws */
    record_edit edit;
    contents_kind contents;
    int exact_length; /* negative for any */
    bool scrubs;      /* the stack is poisoned before each call */
    spared_junk spared;
    const combination *chosen; /* optional; parameters beyond it are drawn */
    test_outline *outline;     /* optional */
    bool only_identifies;      /* it ends as soon as its functions are known */
    /* Optional: the first marked call is made as many times as this returns, again and again. */
    uint64_t (*next_burst)(void *timer);
    void *timer;
} run_order;

struct spar_test {
    spar_test_start start;
    run_order order;
    run_end ending;
    uint64_t identity; /* a hash of the functions that it has used */
    size_t next_function, next_param;
    bool left_upper_state, lacks_types, has_guards, lacks_function;
    uint8_t poison;
    size_t next_argument, next_result, calls;
    uint64_t altered_line; /* where a stored argument first had to be changed to suit the body */
    float_tolerance tolerance;
    bool is_in_call;
    uint64_t float_control;
    size_t buffer_count;
    kernel_fault fault;
    /* These outlast a run. */
    placed_buffer buffers[MOST_BUFFERS];
    buffer_slot slots[MOST_BUFFERS];
    sigjmp_buf escape;
};

/* run.c. The test is this thread's own, or one from the caller, which starts from {0}. */
spar_test *test_of_thread(void);
kernel_fault test_run(spar_test *test, const run_order *order);
/* The hash of the functions that a run would give to SPAR_FUNCTION; 0 if one is NULL. */
uint64_t kernel_identify(run_order order);
/* Ends the run with a fault. */
_Noreturn void test_fail(spar_test *test, fault_kind kind, const char *format, ...)
    SPAR_PRINTF(3, 4);
/* Ends the process: the test itself is wrong, and no variant is to blame. */
_Noreturn void test_refuse(const spar_test *test, const char *place, const char *format, ...)
    SPAR_PRINTF(3, 4);

static inline bool test_may_be_timed(const spar_test *test) {
    const run_order *order = &test->order;
    return order->exact_length >= 0 && order->contents == order->kernel->timed_contents &&
           !order->stored;
}

/* Ends the run without a fault. */
_Noreturn void test_end(spar_test *test, run_end ending);

/* A benchmark repeats the marked call, so nothing may be asked for inside it. */
void test_require_outside_call(const spar_test *test);

/* arguments.c: the stored argument that the body's next request stands for. When a record is being
 * made, it is NULL if that is of another kind or there is none. */
const argument *test_next_stored(spar_test *test, argument_kind kind);
void test_note_altered(spar_test *test, const argument *stored);

/* buffer_contents.c: a new buffer's argument. Its values are drawn, or adapted from stored ones. */
const argument *test_next_buffer(spar_test *test, argument_kind kind, const domain *values,
                                 size_t count);

/* buffers.c: anything that is no plain number is taken as bytes. */
element_type element_type_of(spar_class value_class, size_t size);
static inline char *buffer_row(const placed_buffer *buffer, size_t row) {
    return buffer->start +
           (buffer->is_upward ? buffer->rows - 1 - row : row) * buffer->stride_bytes;
}
/* "input 1 (tests.c:6)". */
const char *buffer_name(const spar_test *test, const placed_buffer *buffer);
/* A copy of its elements without the gaps, or the buffer itself if it has none and `may_alias`. */
const void *buffer_elements(const spar_test *test, const placed_buffer *buffer, bool may_alias);

/* bounds.c: what a call may not touch. */
void bounds_before_call(spar_test *test);
void bounds_after_call(spar_test *test);
/* Also for a call that did not return. */
void bounds_lift_poison(spar_test *test);
/* `offset` is in bytes from the buffer's start, and lies outside it. `where` ends the message. */
_Noreturn void bounds_fail_outside(spar_test *test, fault_kind kind, const char *verb,
                                   const placed_buffer *buffer, ptrdiff_t offset,
                                   const char *where);

/* signals.c: from now on, a signal in a call or at a guard is a fault of the run. */
void signals_catch(void);
/* The run on this thread, for the signal handler. */
extern _Thread_local spar_test *running_test;

/* compare.c: at the end of the body, keeps the outputs in the record or holds them to it. */
void outputs_conclude(spar_test *test);
