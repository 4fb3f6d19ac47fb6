/* Exit statuses, and how an error travels up to the command line. */
#pragma once

#include <spar/spar.h>

typedef enum exit_status {
    STATUS_OK = 0,
    STATUS_FINDING = 1,
    STATUS_USAGE = 2, /* wrong usage or unreadable input */
    STATUS_ENVIRONMENT = 3,
    STATUS_INTERRUPTED = 130,
} exit_status;

typedef struct failure {
    exit_status status;
    bool starts_with_place; /* "file:line:column: ...", which editors want first on the line */
    char message[4096];
} failure;

void failure_set(failure *error, exit_status status, const char *format, ...) SPAR_PRINTF(3, 4);

/* Appends ": " and the text for errno. */
void failure_set_errno(failure *error, exit_status status, const char *format, ...)
    SPAR_PRINTF(3, 4);

static inline bool failed(void) {
    return false;
}

/* For `return FAIL(...)`. These are macros so that the static analyser sees the `false`. */
#define FAIL(...) (failure_set(__VA_ARGS__), failed())
#define FAIL_ERRNO(...) (failure_set_errno(__VA_ARGS__), failed())
