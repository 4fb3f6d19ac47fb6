/* What `spar fuzz` and a fuzz target agree on. Settings go in the environment, which AFL++'s tools
 * pass on untouched. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* "PROBLEM/parser", "PROBLEM/solver", or HARNESS_TARGET for an LLVMFuzzerTestOneInput. */
#define TARGET_VARIABLE "SPAR_FUZZ_TARGET"
#define HARNESS_TARGET "harness"

/* If set, the target only prints a dictionary of the constants that its code compares with. Its
 * comments are these facts, each with the rest of its line for a value. */
#define DESCRIBE_VARIABLE "SPAR_FUZZ_TOKENS"
#define HARNESS_FACT "# harness "
#define MUTATOR_FACT "# mutator"
#define AFL_VERSION_FACT "# afl "

/* The bytes that one input may take; the length past which it is cut off; and whether to look for
 * leaks, which any value asks for. */
#define MEMORY_VARIABLE "SPAR_FUZZ_MEMORY"
#define LONGEST_VARIABLE "SPAR_FUZZ_LONGEST"
#define LEAKS_VARIABLE "SPAR_FUZZ_LEAKS"

/* Under AFL++, the folder for inputs that did not crash and yet deserve a replay. */
#define SUSPECTS_VARIABLE "SPAR_FUZZ_SUSPECTS"

/* A descriptor of shared fuzz_counters. */
#define COUNTERS_VARIABLE "SPAR_FUZZ_COUNTER"

typedef struct fuzz_counters {
    atomic_uint_least64_t executions, mutator_deaths;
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

enum {
    DEFAULT_FUZZ_MEMORY = 1 << 30,
    LONGEST_FUZZ_INPUT = 1 << 20, /* AFL++ cuts off the rest */
};
