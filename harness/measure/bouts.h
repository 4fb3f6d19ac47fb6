/* Finding the bouts of a build, and timing one. */
#pragma once

#include "measure/bout.h"

/* Start from {0}. */
typedef struct bout_list {
    bout *items;
    size_t count;
    string_list faults;  /* "SUITE: cause" for each suite that could not be listed */
    failure first_fault; /* the same as an error */
} bout_list;

/* Adds the bouts of a project that has been built. They borrow from it. Each suite gets `seconds`
 * to list its benchmarks. */
void bouts_find(bout_list *found, const project *built, const selection *chosen, double seconds);
void bouts_free(bout_list *found);

/* Whether the benchmark of this whole name is measured by the bout. */
bool bout_covers(const bout *match, const char *name);

/* Whether its first run would only calibrate and warm up. */
bool bout_needs_first_run(const bout *match);

/* Runs one process, and adds to `into` one value for each metric of each chosen benchmark. */
bout_outcome bout_time(bout *match, const selection *chosen, const effort *how, timings *into,
                       failure *error);
