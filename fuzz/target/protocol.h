/* What `spar fuzz` and a fuzz target agree on. Settings go in the environment, which the engines
 * pass on untouched.
 *
 * One program serves both engines. It is compiled with libFuzzer's instrumentation, and edges.h and
 * comparisons.h pass on what that sees to whichever of them runs it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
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
#define DIFFERENCE_JOURNAL_SUFFIX                                                                  \
    ".differs" JOURNAL_SUFFIX /* in place of a crash, another output */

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
    LONGEST_OUTPUT = 1 << 24, /* that is shown of a harness's, and that a program may print */
};

/* ---- Searching for work that grows too fast, in a build for coverage ---- */

/* If set, it names the dictionary, and each request starts with a growth_request. With the other
 * variable, the requests are those of runtime/subject/parser_clock.h. */
#define GROWTH_VARIABLE "SPAR_FUZZ_GROWTH"
#define CLOCK_VARIABLE "SPAR_FUZZ_CLOCK"

/* For a search, `strike_count` slot_strikes follow, and then inputs to start from. The reply is a
 * search_outcome, the pattern that is suspect, and one whose work grows only in step.
 *
 * Otherwise a pattern follows. The reply is a counted_run, the stack at the `watched` slot as a
 * sanitizer prints one, and the slots of the hot loop, each a uint32_t. */
typedef struct growth_request {
    bool searches;
    uint64_t seed, strike_count;
    double seconds;
    uint64_t repeats, most_work, most_memory;
    uint32_t watched;
} growth_request;

/* The more strikes a slot has, the more seldom it is followed up. */
typedef struct slot_strikes {
    uint32_t slot, strikes;
} slot_strikes;

enum {
    STRUCK_OUT = 1 << 30
};

typedef struct search_outcome {
    uint64_t patterns;
    uint64_t repeats; /* of the suspect, from which it grows too fast; 0 if there is none */
    bool is_spent;    /* the process should be replaced */
} search_outcome;

typedef struct counted_run {
    uint64_t work, memory; /* the edges, and the bytes at its peak */
    bool was_cut;          /* at one of the limits */
    /* Where each has grown too fast since the last run, which had fewer repeats; or 0. */
    uint32_t hot_loop, hot_allocation;
} counted_run;

static inline uint32_t hot_slot(counted_run run) {
    return run.hot_allocation ? run.hot_allocation : run.hot_loop;
}

/* ---- Comparing outputs with an old revision's ---- */

/* What one input has produced. */
typedef struct observation {
    uint64_t digest, length; /* of its bytes */
    int status;              /* a program's */
    bool is_cut;             /* it printed all that it may, and perhaps meant to go on */
} observation;

static inline bool same_observation(observation first, observation second) {
    return first.digest == second.digest && first.status == second.status;
}

static inline bool is_blank(observation output) {
    return output.length == 0 && output.status == 0;
}

/* If set, a request is one input. The reply is an observation, a bool for undefined behaviour that
 * it survived, and the bytes. */
#define OUTPUTS_VARIABLE "SPAR_FUZZ_OUTPUTS"

/* A descriptor of a shared backlog. Today's build adds every input that it has run. A build with
 * the second variable is the old one, and takes them. */
#define BACKLOG_VARIABLE "SPAR_FUZZ_BACKLOG"
#define OLD_BUILD_VARIABLE "SPAR_FUZZ_OLD"

/* The folder that a build of another revision runs in, if that revision has it. */
#define FOLDER_VARIABLE "SPAR_FUZZ_FOLDER"

/* Its input follows it. */
typedef struct backlog_entry {
    observation output;
    size_t length;
} backlog_entry;

enum {
    BACKLOG_BYTES = 2 * LONGEST_FUZZ_INPUT, /* a power of two, so that offsets may wrap */
    LONGEST_BACKLOG_ENTRY = sizeof(backlog_entry) + LONGEST_FUZZ_INPUT,
};

/* How many bytes and entries have gone by. */
typedef struct backlog_place {
    _Alignas(8) uint32_t offset;
    uint32_t count;
} backlog_place;

typedef struct backlog {
    _Atomic backlog_place added, taken;
    _Atomic uint32_t settled; /* the count of those that the old build is done with */
    _Atomic uint32_t window;  /* how many may wait */
    atomic_bool is_abandoned; /* the old build has stopped for good */
    /* Each of these has one writer, and is read once that has stopped. */
    uint64_t same, different;
    uint64_t missed; /* there was no room for them */
    bool has_observed, was_cut;
    char ring[BACKLOG_BYTES + LONGEST_BACKLOG_ENTRY];
} backlog;

static inline uint32_t backlog_waiting(const backlog *inputs) {
    backlog_place taken = inputs->taken;
    backlog_place added = inputs->added;
    return added.count - taken.count;
}
