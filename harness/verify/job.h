/* What verify is to check, for how long, and where its findings go. */
#pragma once

#include "faults/store.h"
#include "verify/case_source.h"

/* Deals out the cases of a run that several processes share. */
typedef struct case_dealer {
    /* The number of the first of `count` cases that nobody else will get. */
    uint64_t (*deal)(void *dealer, uint64_t count);
    void *dealer;
    int players;
} case_dealer;

typedef struct verify_job {
    const subject *tested;
    case_source source;
    /* Files to replay first, which count for nothing: earlier findings, and inputs that ship with
     * the problem. Either may be NULL. */
    const string_list *saved, *shipped;
    const char *only; /* a solver's name; optional */
    int threads;
    double seconds; /* for the search; INFINITY to check the whole source */
    /* So many are checked even after `seconds`, unless an idle machine would not reach them either.
     */
    uint64_t least_cases;
    double time_limit;
    const char *out;
    store findings;
    bool is_replay;     /* of one file, which no stored finding is to displace */
    case_dealer dealer; /* optional */
    /* Called every few milliseconds; optional. */
    void (*on_progress)(void *listener, uint64_t cases, double fraction);
    void *listener;
} verify_job;
