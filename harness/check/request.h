/* What a check is asked to do, and what it reports. */
#pragma once

#include "check/format/rules.h"
#include "check/programs/program.h"
#include "result/result.h"

/* Programs are as the user gave them, or NULL. A number of 0 means the default. */
typedef struct check_request {
    const subject *problem; /* one of these two, or else a format or a generator */
    const char *package;
    const char *solution; /* NULL to hold a package's submissions to their verdicts */
    const input_format *format;
    string_list generators;
    const char *reference, *validator, *checker;
    const char *input; /* the one file to run */
    string_list compare_flags, compile_flags, jury_compile_flags;
    bool sanitize;
    bool cold; /* every case gets fresh processes */
    run_limits limits;
    double jury_seconds;
    uint64_t cases, repeats;
    double seconds, shrink_seconds;
    uint64_t seed;
    int jobs;
    const char *out;
    const char *replay; /* the command so far; the limits and the input are added to it */
} check_request;

/* The most of something that a passing case took. */
typedef struct record {
    double value;
    char *origin;
} record;

typedef struct submission_result {
    char *name;
    const char *expected,
        *actual; /* as verdict_name spells them, or "accepted", or a group of them */
    char *test;  /* where it got that verdict */
    bool ok;
} submission_result;

typedef struct check_report {
    run_result run; /* of one problem */
    run_limits limits;
    uint64_t replayed; /* saved counterexamples */
    record slowest, largest, most_memory;
    submission_result *submissions;
    size_t submission_count;
} check_report;
