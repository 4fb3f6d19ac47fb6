/* A user's main, as if it were a harness. A program counts on fresh global variables, so each input
 * has a fork of its own. If that dies of a fault, the caller dies in the same way. */
#pragma once

#include "base/failure.h"

/* `arguments` are those of protocol.h. */
bool program_prepare(const char *name, const char *arguments, failure *error);

int program_run(const uint8_t *bytes, size_t length);

/* Whether the last run had its input on standard input, and read none. False without a program. */
bool program_left_input_unread(void);

/* As program_run without a fork, for a debugger, and with what it prints left in sight. */
_Noreturn void program_become(const uint8_t *bytes, size_t length);
