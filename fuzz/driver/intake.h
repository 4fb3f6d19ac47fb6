/* Bringing inputs to a target's survey: first all that are on disk as the run starts, and from then
 * on what the engines find. */
#pragma once

#include "fuzz/driver/survey.h"

/* Start from {0}, and open the survey. */
typedef struct intake {
    survey chosen;
    string_list waiting;
    size_t next;     /* among those */
    seen_set taken;  /* the paths of the engines' files */
    double last_new; /* when an engine last found a new edge, in seconds since 1970; or 0 */
} intake;

/* Lines up the incoming inputs, those that have waited longest first, and then the corpus, from a
 * place that the seed picks. So runs that are too short for all of them differ in what they leave.
 */
bool intake_line_up(intake *self, uint64_t seed, failure *error);

/* The same for inputs that have come in since. */
bool intake_line_up_incoming(intake *self, failure *error);

/* Tries those in line until the deadline. */
bool intake_waiting(intake *self, double deadline, failure *error);

static inline size_t intake_left(const intake *self) {
    return self->waiting.count - self->next;
}

/* Tries what a running engine has written since the last call. */
bool intake_so_far(intake *self, fuzz_engine engine, double deadline, failure *error);

/* Tries all that an engine has left. `*is_done` says whether its folder may now be cleared. */
bool intake_all(intake *self, fuzz_engine engine, double deadline, bool *is_done, failure *error);

void intake_close(intake *self);

/* Copies the entry's chosen inputs into `folder`, and adds to `count` how many files that is. */
bool intake_export(const fuzz_entry *entry, const char *out, const char *folder, size_t *count,
                   failure *error);
