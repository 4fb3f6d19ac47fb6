/* What `spar fuzz` and a fuzz target agree on. Settings go in the environment, which the engines
 * pass on untouched.
 *
 * One program serves both engines. It is compiled with libFuzzer's instrumentation, and edges.h and
 * comparisons.h pass on what that sees to whichever of them runs it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* "PROBLEM/parser", "PROBLEM/solver", HARNESS_TARGET for an LLVMFuzzerTestOneInput, or
 * PROGRAM_TARGET for a main. That gets the arguments, which are quoted as for a shell. */
#define TARGET_VARIABLE "SPAR_FUZZ_TARGET"
#define HARNESS_TARGET "harness"
#define PROGRAM_TARGET "program"
#define ARGUMENTS_VARIABLE "SPAR_FUZZ_ARGUMENTS"
#define INPUT_FILE_MARK "@@"

/* If set, the target only prints a dictionary of the strings in its sources. Its comments are these
 * facts, each with the rest of its line for a value. */
#define DESCRIBE_VARIABLE "SPAR_FUZZ_TOKENS"
#define HARNESS_FACT "# harness "
#define MUTATOR_FACT "# mutator"
#define AFL_VERSION_FACT "# afl "
#define BLIND_FACT "# blind " /* the files and -lNAMEs that it calls, and are not instrumented */
#define OWN_OPTIONS_FACT "# options "      /* from its __asan_default_options */
#define SUPPRESSIONS_FACT "# suppressions" /* it has some of its own */

/* The bytes that one input may take; the length past which it is cut off; and whether to look for
 * leaks, which any value asks for. */
#define MEMORY_VARIABLE "SPAR_FUZZ_MEMORY"
#define LONGEST_VARIABLE "SPAR_FUZZ_LONGEST"
#define LEAKS_VARIABLE "SPAR_FUZZ_LEAKS"

/* While fuzzing, the folder for the inputs that deserve a replay. A file there holds one input,
 * which may leak if it has the second suffix. With the first it holds the latest inputs of a
 * process that crashed, each as packet_put_bytes writes it. */
#define SUSPECTS_VARIABLE "SPAR_FUZZ_SUSPECTS"
#define JOURNAL_SUFFIX ".journal"
#define KEPT_MEMORY_SUFFIX ".kept"

/* Under libFuzzer: the milliseconds after which an input is given up, the first process's seed,
 * and how many inputs a process reads as it starts. */
#define PATIENCE_VARIABLE "SPAR_FUZZ_PATIENCE"
#define SEED_VARIABLE "SPAR_FUZZ_SEED"
#define CORPUS_SIZE_VARIABLE "SPAR_FUZZ_CORPUS_SIZE"

/* A descriptor of shared fuzz_counters. */
#define COUNTERS_VARIABLE "SPAR_FUZZ_COUNTER"

typedef struct fuzz_counters {
    atomic_uint_least64_t executions, mutator_deaths;
    atomic_int write_error; /* the errno of a suspect that could not be written */
    atomic_bool knows_hang; /* `spar fuzz` sets this one; see hang_cutoff.h */
} fuzz_counters;

/* For the module that brings a custom mutator into afl-fuzz: the target, which it starts as a child
 * to serve mutation_requests, and the dictionary for LLVMFuzzerMutate. */
#define MUTATOR_PROGRAM_VARIABLE "SPAR_FUZZ_MUTATOR"
#define MUTATOR_TOKENS_VARIABLE "SPAR_FUZZ_MUTATOR_TOKENS"

/* An input and a second one to cross it with follow. The reply is `count` inputs. */
typedef struct mutation_request {
    uint64_t seed, count;
} mutation_request;

/* If set, a request is one input. The reply is a trial, the dictionary lines for the constants that
 * it is the first to be compared with, and its features, each a uint32_t. */
#define TRIALS_VARIABLE "SPAR_FUZZ_TRIALS"

typedef struct trial {
    uint64_t total_edges;
    double seconds; /* that an engine must allow it */
    bool is_rejected;
    bool is_unread; /* a program has left its input alone */
} trial;

enum {
    DEFAULT_FUZZ_MEMORY = 1 << 30,
    LONGEST_FUZZ_INPUT = 1 << 20, /* AFL++ cuts off the rest */
    /* A feature is an edge's number times this, plus a rank for how often it was taken. */
    FEATURES_OF_EDGE = 8,
};
