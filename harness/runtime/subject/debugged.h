/* One case under gdb, in the process that gdb has started. faults/debugger.h is the other side. */
#pragma once

#include "base/failure.h"
#include "runtime/subject/test_case.h"

/* "FORM SOLVER SECONDS PATH". If SOLVER is a solver's position and not NO_CULPRIT, the process
 * first stops with that solver's address in DEBUGGED_ENTRY. After SECONDS, unless that is 0, it
 * gets a SIGALRM. */
#define DEBUGGED_VARIABLE "SPAR_DEBUGGED_CASE"
#define DEBUGGED_ENTRY "spar_debugged_entry"

bool is_debugged(void);

/* A mismatch is printed, and then stops the process. */
exit_status debugged_run(const subject *tested);
