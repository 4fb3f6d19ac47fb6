/* The compiler and the sanitizers report the operands of every comparison. These go to whoever has
 * a use for them, which during most of AFL++'s executions is nobody. */
#pragma once

typedef enum comparison_listener {
    TELL_NOBODY,
    TELL_LIBFUZZER,
    TELL_CMPLOG,    /* AFL++'s */
    TELL_CONSTANTS, /* see constants.h */
} comparison_listener;

void comparisons_tell(comparison_listener chosen);
