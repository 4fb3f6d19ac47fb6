/* Callgrind's options and output. */
#pragma once

#include "bench/profile/profile.h"

/* Adds the words that go before a command, for it to leave its dumps and its log in `folder`. With
 * a timed loop, nothing is counted until bench/preload says so. */
void callgrind_add_words(string_list *argv, const char *folder, bool has_timed_loop);

#define CALLGRIND_LOG "log"

/* What a dump says of itself. */
typedef struct dump_summary {
    double total;
    double iterations; /* 0 unless it is of a timed loop */
    size_t job;        /* the place in its batch of the benchmark whose loop that is */
} dump_summary;

dump_summary callgrind_summarize(const char *dump);

/* Adds the dump's counts. */
void callgrind_read(profile *counts, const char *dump);

/* Adds the code_key of each instruction that ran to a set, which is a JSON object. */
void callgrind_read_code(json_t *reached, const char *dump);

/* Names an instruction, by the address that the linker gave it. The caller frees it. */
char *code_key(const char *object, uint64_t address);

/* The file whose debug information made Valgrind give up, for the caller to free; or NULL. */
char *callgrind_unreadable_file(const char *log);
