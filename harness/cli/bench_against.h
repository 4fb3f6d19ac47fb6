/* `bench --against`: the present build beside another program, or beside a revision. */
#pragma once

#include "cli/command.h"
#include "measure/bout.h"
#include "project/codebase.h"

/* Whether --against is given and names a spar program, which goes before a revision of that name.
 */
bool against_names_spar_program(const invocation *call);

exit_status bench_against(const invocation *call, codebase *base, const selection *chosen,
                          effort how, failure *error);
