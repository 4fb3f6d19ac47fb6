/* `list` on a project: what its file describes. Nothing is built. */
#pragma once

#include "cli/command.h"

exit_status list_project(const invocation *call, failure *error);
