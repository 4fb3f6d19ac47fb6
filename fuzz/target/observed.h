/* What the code under test has produced for one input: all that a harness has given to
 * spar_observe, or a program's standard output and exit status. */
#pragma once

#include "base/text.h"
#include "fuzz/target/protocol.h"

void observed_clear(void);

void observed_add(const void *bytes, size_t length);
/* Ends the output of a program. */
void observed_set_status(int status);

observation observed_summary(void);

/* It points into a buffer, which holds only the end of what is longer than LONGEST_OUTPUT. */
spar_text observed_bytes(void);
