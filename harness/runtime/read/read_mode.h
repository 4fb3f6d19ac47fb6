/* How an input is to be read, and why one was refused. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum read_mode {
    READ_TOLERANT,
    READ_STRICT,
    READ_TOLERANT_SLOWLY,   /* the same with every fast path off, to check those against */
    READ_TOLERANT_PORTABLY, /* with the fast paths of a CPU that has no vectors */
} read_mode;

typedef struct parse_error {
    uint64_t line, column; /* from 1; a column counts characters */
    bool unreadable;       /* the file could not be read, so there is no position */
    char message[240];
} parse_error;
