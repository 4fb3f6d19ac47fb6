/* What verify, check and fuzz found, and how it is kept. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"
#include "base/text.h"
#include "shrink/shrink.h"

typedef enum verdict {
    VERDICT_OK,
    VERDICT_WRONG_ANSWER,
    VERDICT_CRASH,
    VERDICT_TIMEOUT,
    VERDICT_MEMORY_LIMIT,
    VERDICT_OUTPUT_LIMIT,
} verdict;

const char *verdict_name(verdict kind); /* "wrong-answer" */
bool verdict_parse(const char *name, verdict *kind);

/* It owns its strings, any of which may be NULL. */
typedef struct finding {
    verdict verdict;
    char *solver;
    spar_text input;
    char *expected, *actual;
    char *detail;  /* lines for a person: the signal, a sanitizer's report, how often it fails */
    char *drawing; /* from the problem's `explain` */
    char *file;
    char *replay;
    shrink_outcome shrunk;
} finding;

void finding_free(finding *found);

/* OUT/findings/PROBLEM, which the caller frees. The NAME.in files there are replayed by later runs,
 * so each must be an input that the problem accepts. */
char *findings_folder(const char *out, const char *problem);

/* Writes the input to `folder`/HASH`suffix` and sets `file`. */
bool finding_save(finding *found, const char *folder, const char *suffix, failure *error);

/* Sets `drawing`, if the problem can explain and the input is small enough to look at. */
void finding_draw(finding *found, const spar_problem *problem);
