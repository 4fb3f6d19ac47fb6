/* The status page is memory that a child shares with its supervisor. It outlives the child, so
 * whatever ends that, the page says what each thread was doing.
 *
 * The one rule: mark the page before every call into the user's code. */
#pragma once

#include "base/heap.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum callback {
    CALLBACK_NONE,  /* the thread has no work, and is not timed */
    CALLBACK_START, /* nothing of the user's has run yet */
    CALLBACK_SOLVE, /* with the solver's `fits` and `convert` */
    CALLBACK_PARSE,
    CALLBACK_GENERATE,
    CALLBACK_ENUMERATE,
    CALLBACK_PRINT,
    CALLBACK_MEASURE,
    CALLBACK_SHRINK,
    CALLBACK_ACCEPTS,
    CALLBACK_RELATION,
    CALLBACK_EXPLAIN,
    CALLBACK_TEST,  /* a kernel test's body, outside its marked calls */
    CALLBACK_CHECK, /* a problem's `checks`, and its other opinions of an input */
} callback;

/* The circumstances in which a solver meets a case. Some faults show in only one of them. */
typedef struct arrangement {
    uint16_t batch;  /* how many inputs it gets at once; 0 for a plain call */
    uint8_t poison;  /* the byte that fills its new memory */
    bool mixed;      /* other inputs come before and beside this one */
    uint16_t layout; /* of a kernel's buffers */
    uint8_t threads; /* that it may use; 0 for one */
} arrangement;

/* What a thread is working on. The supervisor reads this only once the child is dead. */
typedef struct work_in_hand {
    uint64_t first, end; /* the numbers of the cases in hand: one, or a batch */
    int solver;          /* under CALLBACK_SOLVE, its position among the subject's */
    bool unreferenced;   /* the case is past the reference's reach */
    arrangement arranged;
} work_in_hand;

/* One thread's, on a cache line of its own. */
typedef struct status_slot {
    _Alignas(64) atomic_uint_fast64_t steps; /* stands still while a callback hangs */
    _Atomic callback running;
    atomic_bool trusted;         /* it is not under test, and has the more generous limits */
    _Atomic float extra_seconds; /* added to the limit, for a call that handles many cases */
    work_in_hand at;
} status_slot;

enum {
    LONGEST_SHOWN_ANSWER = 1 << 14,
    LONGEST_COMPLAINT = 1000,
};

typedef struct status_page {
    atomic_bool stop;      /* the supervisor asks for an early end */
    atomic_int complainer; /* one more than the slot of a thread that has said why it gives up */
    bool is_starved;       /* that was for lack of memory */
    char complaint[LONGEST_COMPLAINT];
    char expected[LONGEST_SHOWN_ANSWER]; /* the answer that is due on the first thread */
    status_slot slots[];
} status_page;

/* This process's page and this thread's slot. Outside a child, they are ones that nobody reads. */
extern status_page *status_shared;
extern _Thread_local status_slot *status_own;

/* Gives the process its page, and the calling thread the first slot. */
void status_attach(status_page *page);
void status_take_slot(int thread);
/* Only a probe reads this, and it has one thread, so any other thread's is dropped. */
void status_note_expected(const char *answer);
void status_note_shortage(const char *message);
/* Ends the process, as a crash of the callback that is marked, with this for its cause. */
_Noreturn void status_give_up(const char *cause);

/* Only one thread writes a slot, so plain stores will do. */
static inline void status_mark(callback running, bool trusted) {
    status_slot *slot = status_own;
    atomic_store_explicit(&slot->running, running, memory_order_relaxed);
    atomic_store_explicit(&slot->trusted, trusted, memory_order_relaxed);
    uint64_t steps = atomic_load_explicit(&slot->steps, memory_order_relaxed);
    atomic_store_explicit(&slot->steps, steps + 1, memory_order_relaxed);
}

/* For every callback but a solver. Of those, only the parser is under test. */
static inline void status_enter(callback running) {
    status_mark(running, running != CALLBACK_PARSE);
}

static inline void status_enter_solver(int solver, bool is_reference) {
    status_own->at.solver = solver;
    status_mark(CALLBACK_SOLVE, is_reference);
}

static inline void status_set_cases(uint64_t first, uint64_t end) {
    status_own->at.first = first;
    status_own->at.end = end;
}

/* It holds until it is set to 0 again. */
static inline void status_allow_extra(double seconds) {
    atomic_store_explicit(&status_own->extra_seconds, (float)seconds, memory_order_relaxed);
}

static inline bool status_must_stop(void) {
    return atomic_load_explicit(&status_shared->stop, memory_order_relaxed);
}

/* How the runtime's sources are named in a stack, wherever they were built: "/harness/runtime/". */
const char *runtime_folder(void);
