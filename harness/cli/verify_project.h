/* `verify` on a project: each entry under `kernels` is built and verified as sources on the command
 * line are, by a child, and the results are joined. An operand is an entry's key or a kernel's
 * name.
 */
#pragma once

#include "cli/command.h"

exit_status verify_project(const invocation *call, failure *error);
