/* The options that the commands which measure builds share. */
#pragma once

#include "cli/command.h"
#include "measure/contest.h"
#include "project/codebase.h"

/* clang-format off */
#define METRIC_OPTION {"metric", OPTION_TEXT, "time|instructions", "what to judge by (default: time)"}
/* clang-format on */

/* Instructions need Valgrind. */
bool option_metric(const invocation *call, bool *by_instructions, failure *error);

/* From --metric, --threshold and --jobs. */
bool read_contest_rules(const invocation *call, contest_rules *rules, failure *error);

/* Checks that --filter, which may be absent, is a regular expression. */
bool option_filter(const invocation *call, const char **filter, failure *error);

/* The project, or else the running program with its sources. Free it whatever the outcome. */
bool open_codebase(const invocation *call, bool is_project, codebase *opened, failure *error);

/* For a spar program's `bench`, wherever it runs: --out, and those of `passed_on` that were given.
 */
string_list spar_options_for(const invocation *call, const codebase *base,
                             const char *const *passed_on);
