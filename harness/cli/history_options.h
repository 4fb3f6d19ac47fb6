/* The options that the commands around the history share. */
#pragma once

#include "cli/command.h"

#include "history/review.h"
#include "timings/timings.h"

/* clang-format off */
#define DB_OPTION {"db", OPTION_PATH, "FILE", "the history (default: history.db in the --out folder)"}
#define THRESHOLD_OPTION {"threshold", OPTION_REAL, "PERCENT", "the smallest change worth reporting (default: 5)"}
#define MACHINE_OPTION {"machine", OPTION_TEXT, "NAME", "the machine's name in the history (default: its host name)"}
#define COMMIT_OPTION {"commit", OPTION_TEXT, "ID", "the commit that was measured"}
/* clang-format on */

/* The caller frees the path. */
char *option_db(const invocation *call);

double option_threshold(const invocation *call);

/* Warns of the benchmarks that were skipped or failed in the file at `path`. */
void warn_of_left_out(const timings *sweep, const char *path);

/* Writes report.html, and prints the summary for a person or as JSON even if that fails. */
bool publish_report(const invocation *call, const review *reviewed, json_t *summary,
                    failure *error);

/* Judges two sweeps, and prints the verdicts as a table or as JSON. */
exit_status comparison_report(const invocation *call, const timings *before, const timings *after,
                              failure *error);
