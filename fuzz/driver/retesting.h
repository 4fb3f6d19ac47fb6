/* What it takes to run a target's cases again, and to save its findings. */
#pragma once

#include "faults/probe.h"
#include "fuzz/driver/fuzz_target.h"

/* It must not move once it is open. */
typedef struct retesting {
    const fuzz_target *target;
    subject tested;
    string_list quick_settings, explaining_settings;
    char *folder;
    probe retest;
    pipeline line;
} retesting;

void retesting_open(retesting *self, const fuzz_target *target, const char *out,
                    problem_result *result);
void retesting_close(retesting *self);

/* Whether it is a report of MemorySanitizer's that uninstrumented code may have caused. Then it is
 * no finding, and the result is told why. */
bool retesting_sets_aside(const retesting *self, const finding *seen);

/* Reads an input. A journal becomes a sequence, and `last`, unless it is NULL, gets its last input.
 */
bool suspect_read(const char *path, spar_text *text, spar_text *last, failure *error);
