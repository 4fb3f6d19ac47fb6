/* Reading afl-fuzz's output folder, which holds one folder for each instance. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"
#include "base/text.h"

/* Adds every instance's inputs of one kind: "queue", "crashes" or "hangs". */
bool afl_list(const char *folder, const char *kind, string_list *paths, failure *error);

/* Start from {0}; text_free `reached`. */
typedef struct afl_figures {
    uint64_t total_edges;
    spar_text reached; /* a byte for each edge of the binary: not 0 if it was taken */
} afl_figures;

/* Adds what the instances wrote as they stopped. */
void afl_add_figures(const char *folder, afl_figures *figures);

uint64_t afl_edges(const afl_figures *figures);

/* When an instance last queued an input for a new edge, in seconds since 1970; 0 if none did. */
double afl_last_new_edge(const char *folder);

/* The number on the line "KEY : NUMBER" of a fuzzer_stats file, or 0. */
uint64_t afl_statistic(const char *stats, const char *key);
