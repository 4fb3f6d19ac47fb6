/* How a supervisor calls a subject's methods: in a child, and under a time limit.
 *
 * If the user's code dies, a call fails with STATUS_ENVIRONMENT and a message such as "the
 * reference of add failed: no answer after 10 s". Past `deadline`, or a moment after Ctrl-C, it
 * fails with STATUS_INTERRUPTED. */
#pragma once

#include "process/child.h"
#include "runtime/subject/test_case.h"

/* It must not move once it is open. */
typedef struct remote {
    const subject *tested;
    time_limits limits;
    double deadline; /* on clock_seconds; 0 for none */
    child process;
    child_outcome outcome; /* of the last call */
    spar_text request;
    spar_context context; /* the child's */
} remote;

void remote_open(remote *self, const subject *tested, time_limits limits);
void remote_close(remote *self);

/* Gives each case a text, as CASE_PRINTED, and each of `measures`, unless that is NULL, its
 * measure. A recipe is kept, and CASE_DRAWS gains one. CASE_DAMAGED becomes CASE_BYTES. A case that
 * makes no input is left as it was. */
bool remote_render(remote *self, test_case *cases, size_t count, uint64_t *measures,
                   failure *error);

/* Rewrites `text` in the contest's exact layout. One that is not within the contest's bounds is
 * refused with STATUS_USAGE, as the file `name`. `measure` may be NULL. */
bool remote_lay_out(remote *self, spar_text *text, const char *name, uint64_t *measure,
                    failure *error);

/* The next three take a valid input. */
bool remote_answer(remote *self, const spar_text *input, spar_text *answer, failure *error);
bool remote_accepts(remote *self, const spar_text *input, const char *expected, const char *actual,
                    bool *accepted, failure *error);
bool remote_explain(remote *self, const spar_text *input, spar_text *drawing, failure *error);

/* Sets the subject's `enumeration_length`, which until then is 0. */
bool remote_count_enumeration(subject *tested, time_limits limits, failure *error);

/* Sets the message for a callback that died. `place` is the input, or NULL. */
void failure_set_death(failure *error, const subject *tested, const child_outcome *death,
                       const char *place);
