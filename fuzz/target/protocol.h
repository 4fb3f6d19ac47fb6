/* What `spar fuzz` and a fuzz target agree on. Saved findings and queues depend on it. */
#pragma once

/* "PROBLEM/parser" or "PROBLEM/solver". AFL++'s tools pass the environment on untouched. */
#define TARGET_VARIABLE "SPAR_FUZZ_TARGET"

/* If set, the target only prints a dictionary of the constants that its code compares with. */
#define TOKENS_VARIABLE "SPAR_FUZZ_TOKENS"

/* A descriptor of eight bytes, in which the target counts its executions. */
#define COUNTER_VARIABLE "SPAR_FUZZ_COUNTER"

enum {
    FUZZ_MEMORY = 1 << 30 /* the most that one input may take */
};
