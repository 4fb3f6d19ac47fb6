/* `bench` on a project, or with instruction counts: one build's figures. */
#pragma once

#include "cli/command.h"
#include "measure/bout.h"
#include "project/codebase.h"

exit_status bench_survey(const invocation *call, const codebase *base, const selection *chosen,
                         effort how, failure *error);

/* For `bench --list`. */
void print_benchmark_names(const invocation *call, const string_list *names);
