/* Running given files instead of fuzzing. Nothing is shrunk or saved. */
#pragma once

#include "fuzz/driver/fuzz_target.h"

typedef struct replayed_file {
    char *path;
    bool is_named; /* by the user, and not only its folder */
    bool fails;
} replayed_file;

/* Adds a finding for each way in which one of them fails, and marks those. */
bool replay_files(const fuzz_entry *entry, replayed_file *files, size_t count,
                  problem_result *result, failure *error);

/* Opens gdb on the file, in place of this process, if it fails or if `even_if_sound`. */
bool replay_in_debugger(const fuzz_entry *entry, const char *path, bool even_if_sound,
                        failure *error);

/* Which target a finding, a seed or an engine's file belongs to, going by its path. */
fuzz_kind fuzz_kind_of_file(const fuzz_entry *entry, const char *path);
