/* What verify has checked. Tallies add up in any order, so threads, shards and ranks all give the
 * single run's. */
#pragma once

#include <stdint.h>

typedef enum check_kind {
    CHECK_REFERENCE,    /* solvers against the reference */
    CHECK_ANSWER_FILE,  /* the trusted answer against NAME.ans */
    CHECK_SOLVERS,      /* past the reference's reach: solvers against each other */
    CHECK_RELATIONS,    /* past it: the same answer for a transformed input */
    CHECK_OWN,          /* past it: the answer against one of the problem's `checks` */
    ANSWER_CHECK_KINDS, /* the rest do not show that an answer is right */
    CHECK_THREADS = ANSWER_CHECK_KINDS, /* a solver on several threads */
    CHECK_NEARLY_VALID,                 /* the parser's paths against each other */
    CHECK_KINDS,
} check_kind;

/* What there is to say of a solver, short of a fault. Only kernel tests make more than the first.
 */
typedef enum remark {
    REMARK_RAN,
    REMARK_IS_REFERENCE, /* in some case it had the reference's code, and was not run */
    REMARK_IS_INHERITED, /* or a lower variant's */
    REMARK_LACKS_TYPES,  /* so its arguments got no junk */
    REMARK_LACKS_GUARDS, /* so its registers were not checked at all */
    REMARK_LEFT_UPPER_STATE,
    REMARK_COMPARED, /* it gave a result, or an element that counts */
    REMARKS,
} remark;

/* For each remark, a bit for each solver. */
typedef struct remark_sets {
    uint64_t of[REMARKS];
} remark_sets;

static inline void remarks_add(remark_sets *total, const remark_sets *part) {
    for (int kind = 0; kind < REMARKS; kind++) {
        total->of[kind] |= part->of[kind];
    }
}

typedef struct case_tally {
    uint64_t cases;
    uint64_t digest;              /* a sum of hashes: XOR would cancel repeats */
    uint64_t checks[CHECK_KINDS]; /* how many cases got each */
    uint64_t unreached;           /* cases of --limits that were left undone */
} case_tally;

static inline void tally_add(case_tally *total, const case_tally *part) {
    total->cases += part->cases;
    total->digest += part->digest;
    total->unreached += part->unreached;
    for (int kind = 0; kind < CHECK_KINDS; kind++) {
        total->checks[kind] += part->checks[kind];
    }
}
