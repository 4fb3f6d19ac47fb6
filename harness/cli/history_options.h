/* The options that the commands around the history share. */
#pragma once

#include "cli/command.h"

#include "bench/stats/comparison.h"
#include "history/review.h"
#include "target/project.h"

/* clang-format off */
#define DB_OPTION {"db", OPTION_PATH, "FILE", "the history (default: history.db in the --out folder)"}
#define RULES_OPTION {"project", OPTION_PATH, "FILE", "whose rules apply (default: spar.yaml, if it is here)"}
#define THRESHOLD_OPTION {"threshold", OPTION_REAL, "PERCENT", "the smallest change worth reporting (default: 5)"}
#define MACHINE_OPTION {"machine", OPTION_TEXT, "NAME", "the machine's name in the history (default: its host name)"}
#define COMMIT_OPTION {"commit", OPTION_TEXT, "ID", "the commit that was measured"}
/* clang-format on */

/* The caller frees these. */
char *option_db(const invocation *call);
char *option_machine(const invocation *call);

double option_threshold(const invocation *call);

/* Reads a result file, and warns of what was skipped or failed in it. One whose benchmarks have all
 * failed is an error unless `may_all_fail`. */
bool read_results(timings *sweep, const char *path, bool may_all_fail, failure *error);

/* Publishes the result, with the alarms that the runs from `first_run` on raise. They count as
 * reported only if they have reached standard output and the status is STATUS_FINDING. */
exit_status publish_alarms(const invocation *call, const char *db, const review *reviewed,
                           int64_t first_run, run_result *run, json_t *summary, failure *error);

/* Writes report.html. Unless JSON is wanted, it also prints the summary, even if that fails. */
bool write_report(const invocation *call, const review *reviewed, json_t *summary, failure *error);

/* Publishes the result with its verdicts, as a table or as JSON. */
exit_status publish_comparison(const invocation *call, const comparison *compared, run_result *run,
                               failure *error);

/* The rules of --project, or of a spar.yaml in this folder. The project has no `file` if there is
 * neither. One that was not asked for and cannot be read is only a doubt. Free it whatever the
 * outcome. */
bool load_rules(const invocation *call, project *plan, unchecked_list *unchecked, failure *error);
