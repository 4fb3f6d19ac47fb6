/* A failure, from when it is first seen until it is reported. */
#pragma once

#include "findings/fault_site.h"
#include "run/child.h"
#include "shrink/shrink.h"
#include "subject/mismatch.h"

/* Start from {0}. It owns its strings, any of which may be NULL. */
typedef struct finding {
    verdict verdict;
    char *solver;
    fault_site site;
    test_case input;
    char *expected, *actual;
    char *detail;  /* lines for a person: the signal, a sanitizer's report, how often it fails */
    char *drawing; /* from the subject's `explain` */
    char *file;
    char *replay;
    char *ignored; /* why it was set aside; then it fails no run */
    shrink_outcome shrunk;
    bool is_erratic; /* a run that passes proves little, so no input can be called minimal */
} finding;

/* These replace all that the finding says of how it failed. */
void finding_set_mismatch(finding *found, const subject *tested, const mismatch *seen);
void finding_set_death(finding *found, const subject *tested, const child_outcome *death);
/* For one of several reports that a child printed before it died. */
void finding_set_report(finding *found, const char *solver, const char *report);
void finding_copy_failure(finding *copy, const finding *original);

/* Adds lines to the detail. */
void finding_add_detail(finding *found, const char *lines);

/* What went wrong and where, whatever the input, for the caller to free: "wrong-answer in fast", or
 * "crash in parse at /src/json.c:12". */
char *finding_cause(const finding *found);

/* The site in a cause, or NULL. */
const char *cause_site(const char *cause);

/* Whether two causes are one fault. One that has no site matches any. */
bool same_cause(const char *first, const char *second);

void finding_free(finding *found);
