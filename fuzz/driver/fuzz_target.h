/* One of an entry's targets, and how its instrumented program is run. */
#pragma once

#include "fuzz/driver/fuzz_entry.h"
#include "fuzz/target/protocol.h"
#include "sources/sources.h"
#include "subject/subject.h"

/* A harness has only the first. */
typedef enum target_kind {
    TARGET_PARSER,
    TARGET_SOLVER,
    TARGET_KINDS
} target_kind;

typedef struct fuzz_target {
    const fuzz_entry *entry;
    target_kind kind;
} fuzz_target;

typedef enum target_purpose {
    FOR_AFL,
    FOR_REPLAY,
    FOR_EXPLAINING, /* a replay whose report names functions and lines, which is slow */
} target_purpose;

const char *target_kind_name(target_kind kind);
bool entry_has_target(const fuzz_entry *entry, target_kind kind);

/* The entry as the engine sees it from outside its program. A harness is plain bytes. */
subject entry_subject(const fuzz_entry *entry);

/* Where spar built this program from sources, this names its twin. */
#define FUZZ_PROGRAM_VARIABLE "SPAR_FUZZ_PROGRAM"

/* The path of this program's twin, for the caller to free; NULL, saying what to install, without
 * one. */
char *target_locate(program_kind kind, failure *error);

/* The NAME=VALUE settings under which the target runs. */
string_list target_environment(const fuzz_target *target, target_purpose purpose);

/* Starts the entry's program once, to get its description. */
bool entry_describe(fuzz_entry *entry, failure *error);
