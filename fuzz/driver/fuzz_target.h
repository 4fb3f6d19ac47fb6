/* The instrumented twin of this program, and which of its targets is meant. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

enum {
    LONGEST_FUZZ_INPUT = 1 << 20 /* AFL++ cuts off the rest */
};

typedef enum target_kind {
    TARGET_PARSER,
    TARGET_SOLVER,
    TARGET_KINDS
} target_kind;

typedef struct fuzz_target {
    char *binary; /* borrowed */
    const spar_problem *problem;
    target_kind kind;
} fuzz_target;

typedef enum target_purpose {
    FOR_AFL,
    FOR_REPLAY,
    FOR_EXPLAINING, /* a replay whose report names functions and lines, which is slow */
} target_purpose;

const char *target_kind_name(target_kind kind);

/* Where spar built this program from sources, this names its twin. */
#define FUZZ_PROGRAM_VARIABLE "SPAR_FUZZ_PROGRAM"

/* The path of PROGRAM-fuzz, for the caller to free; NULL, saying what to install, without one. */
char *target_locate(failure *error);

/* The NAME=VALUE settings under which the target runs. */
string_list target_environment(const fuzz_target *target, target_purpose purpose);
