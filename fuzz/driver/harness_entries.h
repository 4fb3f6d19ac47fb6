/* Entries for built harnesses, with the files that an OSS-Fuzz script leaves beside them. */
#pragma once

#include "build/harnesses.h"
#include "fuzz/driver/fuzz_entry.h"

/* A replay is "PROGRAM fuzz", and then `origin`, the words that build them again. Those of a script
 * get NAME.dict, NAME.options, NAME_seed_corpus.zip and OSS-Fuzz's limits. A failure is
 * the last entry's. */
bool entries_add_harnesses(entry_list *entries, const char *program, const harness_list *built,
                           const char *origin, bool are_scripted, failure *error);

/* Takes in the text of NAME.options, which `name` stands for in messages. */
bool entry_read_options(fuzz_entry *entry, const char *name, const char *text, size_t length,
                        failure *error);
