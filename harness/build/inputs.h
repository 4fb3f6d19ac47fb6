/* All that a build's outcome depends on: files, the absence of files, and the environment. */
#pragma once

#include "base/failure.h"
#include "base/hash/seen.h"
#include "base/heap.h"

/* Start from {0}. */
typedef struct build_inputs {
    string_list paths; /* one that does not exist stands for a file that must not appear */
    seen_set seen;
    bool is_partial; /* there may be others, so the product serves only this run */
} build_inputs;

void inputs_add(build_inputs *read, const char *path);

/* For a place where a tool would have found a file, had one been there. */
void inputs_add_candidate(build_inputs *read, const char *folder, const char *name);

/* The programs and files that a command's words name, and those that an @file among them names. */
void inputs_add_named(build_inputs *read, const string_list *words);

void inputs_release(build_inputs *read);

/* Mixes a file's bytes into `hash`; an unreadable file counts as different from any other. */
uint64_t hash_file(const char *path, uint64_t hash);

/* The same for any input, and quicker: a large or installed file goes by its size and its times. */
uint64_t hash_input(const char *path, uint64_t hash);

/* For a script, which may read any variable: all but those that differ between two terminals. */
uint64_t hash_environment(uint64_t hash);

/* The command, where its programs are, and the variables that may steer them. */
uint64_t hash_command(const string_list *words, uint64_t hash);
