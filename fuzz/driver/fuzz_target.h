/* One of an entry's targets, and how its instrumented program is run. */
#pragma once

#include "build/sources.h"
#include "fuzz/driver/fuzz_entry.h"
#include "fuzz/driver/sanitizer_options.h"
#include "fuzz/target/protocol.h"
#include "result/result.h"
#include "runtime/subject/subject.h"

typedef struct fuzz_target {
    const fuzz_entry *entry;
    fuzz_kind kind;
} fuzz_target;

bool entry_has_target(const fuzz_entry *entry, fuzz_kind kind);

/* The entry as the engine sees it from outside its program. A harness is plain bytes. */
subject entry_subject(const fuzz_entry *entry);

/* The path of this program's twin, for the caller to free; NULL, saying what to install, without
 * one. */
char *twin_locate(program_kind kind, failure *error);

/* The NAME=VALUE settings under which the target runs. */
string_list fuzz_environment(const fuzz_target *target, fuzz_purpose purpose);

/* Starts the entry's program once, to get its description. */
bool entry_describe(fuzz_entry *entry, failure *error);

/* Tells the result of the uninstrumented code that a harness calls. */
void entry_note_blindness(const fuzz_entry *entry, problem_result *result);
