/* What `spar fuzz` lists as one problem: a spar_problem, a kernel test or a harness, with the
 * instrumented program that holds it. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"
#include "base/text.h"
#include "runtime/subject/subject.h"

static const double DEFAULT_FUZZ_TIME_LIMIT = 2;

/* It owns all that it points to, but for the subject. */
typedef struct fuzz_entry {
    char *name;
    const subject *tested; /* NULL for a harness */
    char *program;
    /* Where that has AddressSanitizer, there may be a build with MemorySanitizer too. Its entry
     * borrows all but its description from this one. */
    char *second_program;
    struct fuzz_entry *second;
    bool is_program; /* the harness is a main... */
    char *arguments; /* ...which gets these, quoted as for a shell; optional */
    char *error;     /* why it has no program; then it has nothing else but its name */
    exit_status error_status;

    char *replay_command, *replay_options; /* as in a store */
    string_list seeds;                     /* folders and zip files */
    string_list dictionaries;
    double time_limit;
    uint64_t memory, longest;
    bool looks_for_leaks;
    char *sanitizer_options; /* "NAME=VALUE:NAME=VALUE:", or NULL */

    spar_text description; /* see DESCRIBE_VARIABLE */
} fuzz_entry;

typedef struct entry_list {
    fuzz_entry *items;
    size_t count;
} entry_list;

/* A new entry with the default settings. The pointer is good until the next call. */
fuzz_entry *entry_add(entry_list *entries, const char *name, const char *program);

/* Their count if none has that name. */
size_t entry_position(const entry_list *entries, const char *name);

/* What follows `fact` in the description, for the caller to free; or NULL. */
char *entry_fact(const fuzz_entry *entry, const char *fact);
bool entry_has_fact(const fuzz_entry *entry, const char *fact);

/* Makes its `second`, once its settings are complete. That has no description yet. */
void entry_add_second(fuzz_entry *entry);

void entry_free(fuzz_entry *entry);
void entry_list_free(entry_list *entries);
