/* One thread's checking of cases, inside a child. verify, fuzz and every replay use it, so they
 * cannot disagree. It makes cases into inputs and holds a batch of them; the subject's `settle`
 * finds each expected answer, and its `examine` holds the solvers to those. */
#pragma once

#include "runtime/subject/mismatch.h"
#include "runtime/subject/tally.h"
#include "runtime/subject/test_case.h"

enum {
    LARGEST_BATCH = 256
};

/* Which arrangements a case meets. */
typedef enum thoroughness {
    EXAMINE_STREAM,   /* it is one of many, which between them meet all */
    EXAMINE_FOCUSED,  /* a plain call, and the examination's `focus` */
    EXAMINE_THOROUGH, /* all that there is time for */
} thoroughness;

typedef struct examination {
    culprit_set tested;
    culprit_set retired; /* those that may not run at all */
    thoroughness how;
    arrangement focus;
    double spare_seconds; /* what one solver may spend on a case beyond the plain call */
    bool mixes;           /* a thorough one also runs the case among other inputs */
    bool is_replay;       /* so slow checks are worth it, such as poisoning the stack and heap */
    /* For a lone case: it also meets every path of the parser, poison in the parser's memory, the
     * problem's `checks`, and several threads. */
    bool is_deep;
    bool skips_unreferenced;
    bool only_illegal; /* a kernel's only fault is an instruction that the CPU lacks */
    uint64_t memory;   /* the limit for one solver; 0 for half of what is available */
} examination;

struct examined_case {
    uint64_t number, length; /* that of its text, if it was printed */
    const void *input;
    const char *stored_answer; /* from an answer file, or NULL */
    int trusted;               /* the solver that gave `expected`, or NO_CULPRIT */
    spar_answer expected;
    unsigned checks;            /* a bit for each check_kind */
    int own_check;              /* with CHECK_OWN, the position of the one that could tell */
    bool is_too_slow_to_repeat; /* only the trusted solver runs, and only once */
    double extra_seconds;       /* that each call may take, on top of the time limit */
};

typedef struct examiner_listener {
    void (*mismatch)(void *data, const mismatch *found);
    /* Optional. It is told each case, which is printed unless the subject has a fingerprint. */
    void (*settled)(void *data, const examined_case *item, const spar_text *printed);
    void *data;
    /* Optional. It is told each case once all its checks are done. */
    void (*finished)(void *data, const examined_case *item);
} examiner_listener;

struct examiner {
    const subject *tested;
    examination asked;
    examiner_listener listener;
    spar_context held;    /* the batch's inputs and expected answers */
    spar_context scratch; /* one solver's work */
    spar_text printed, reprinted;
    spar_text given; /* to `examine_bytes`, which overwrites those two */
    examined_case cases[LARGEST_BATCH];
    size_t count;
    uint64_t checks[CHECK_KINDS];
    remark_sets remarks;
};

typedef enum admission {
    ADMITTED,
    PASSED_OVER, /* a gap in the enumeration, or a text for a parser that is retired */
    REFUSED,     /* CASE_TEXT that is no input */
    NOT_MADE,    /* the generator gave NULL */
} admission;

/* It may be started again for another examination, and then keeps its memory. Start from {0}. */
void examiner_start(examiner *self, const subject *tested, const examination *asked,
                    examiner_listener listener);

/* A stream's cases wait until a batch is full; any other is examined at once. `stored_answer` and
 * `refusal` may be NULL. */
admission examiner_add(examiner *self, uint64_t number, const test_case *added,
                       const char *stored_answer, parse_error *refusal);
/* The same for a case whose input and expected answer the caller has, and keeps until the flush. */
void examiner_add_settled(examiner *self, const examined_case *item);
/* Examines those that wait. */
void examiner_flush(examiner *self);
void examiner_free(examiner *self);

/* For a subject's methods. `item` is NULL for the case that is being added. */
void examiner_report(examiner *self, const examined_case *item, mismatch found);

static inline void examiner_remark(examiner *self, remark kind, int solver) {
    self->remarks.of[kind] |= culprit_bit(solver);
}

static inline bool examiner_tests(const examiner *self, int culprit) {
    return self->asked.tested & ~self->asked.retired & culprit_bit(culprit);
}
