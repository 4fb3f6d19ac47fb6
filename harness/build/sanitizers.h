/* The sanitizers under which code is fuzzed. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* A set of these is a `sanitizers`, where 0 means that none was chosen. */
enum {
    SANITIZE_ADDRESS = 1,
    SANITIZE_MEMORY = 2,
    SANITIZE_UNDEFINED = 4,
    USUAL_SANITIZERS = SANITIZE_ADDRESS | SANITIZE_UNDEFINED,
};
typedef unsigned sanitizers;

/* Adds those of a list such as "address,undefined". */
bool sanitizers_add(sanitizers *set, const char *list, failure *error);

/* The chosen ones or else the usual, with those that -fsanitize= names among the flags. */
sanitizers sanitizers_with_flags(sanitizers chosen, const string_list *flags);

/* No program can have both AddressSanitizer and MemorySanitizer. With both, the second is left to
 * a build of its own; otherwise there is no such build, and its set is 0. */
sanitizers sanitizers_of_first_build(sanitizers set);
sanitizers sanitizers_of_second_build(sanitizers set);

/* As -fsanitize= takes them, for the caller to free. */
char *sanitizers_list(sanitizers set);
