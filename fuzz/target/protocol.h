/* What `spar fuzz` and a fuzz target agree on. Saved findings and queues depend on it. */
#pragma once

/* "PROBLEM/parser" or "PROBLEM/solver". AFL++'s tools pass the environment on untouched. */
#define TARGET_VARIABLE "SPAR_FUZZ_TARGET"

/* If set, the target only prints a dictionary of the constants that its code compares with. */
#define TOKENS_VARIABLE "SPAR_FUZZ_TOKENS"

/* A descriptor of eight bytes, in which the target counts its executions. */
#define COUNTER_VARIABLE "SPAR_FUZZ_COUNTER"

/* A folder in which the target leaves the files below as it goes, so that they outlive a crash. */
#define TRACE_VARIABLE "SPAR_FUZZ_TRACE"

#define TRACE_STAGE "stage" /* what is running: a solver's name, or one of these two */
#define STAGE_PARSER "parser"
#define STAGE_GENERATOR "generator"
#define TRACE_INPUT "input"     /* a valid input, printed */
#define TRACE_EXCUSED "excused" /* the last stage that may take as long as it likes */
#define TRACE_FAULT "fault"     /* the property that does not hold */
#define TRACE_EXPECTED "expected"
#define TRACE_ACTUAL "actual"

/* The solver target's bytes: the family, the size, and then the generator's draws. */
enum {
    DRAWS_FAMILY,
    DRAWS_SIZE,
    DRAWS_HEADER
};
